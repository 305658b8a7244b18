import { expect, test } from 'vitest';
import { bitsWritten, huffmanCode } from '../../../codecs/basis/huffman.ts';

const filled = (lengths) => lengths.reduce((sum, length) => sum + (length && 2 ** -length), 0);

test('codes are canonical, with their first bit lowest', () => {
  expect(huffmanCode([2, 9, 1, 1, 0])).toEqual({ lengths: [2, 1, 3, 3], codes: [0b01, 0b0, 0b011, 0b111] });
});

test.each([[[]], [[7]], [[0, 7]], [[0, 0, 0, 7]]])('the code for the counts %j is complete', (counts) => {
  expect(filled(huffmanCode(counts).lengths)).toBe(1);
});

test('counts that would give long codes give a complete code of 16 bits at most', () => {
  const { lengths } = huffmanCode(Array.from({ length: 30 }, (_, symbol) => 2 ** symbol));
  expect([Math.max(...lengths) <= 16, filled(lengths), lengths[29]]).toEqual([true, 1, 1]);
});

test('bits fill each byte from its lowest, however many there are', () => {
  const bytes = bitsWritten((put) => {
    put(5, 4);
    for (let word = 0; word < 1000; word++) put(0xabcd, 16);
  });
  expect([bytes.length, bytes[0], bytes[1], bytes[1998], bytes[2000]]).toEqual([
    2001, 0xd5, 0xbc, 0xda, 0x0a,
  ]);
});
