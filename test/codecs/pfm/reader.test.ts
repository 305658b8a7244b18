import { expect, test } from 'vitest';
import { readPicture } from '../read-picture.ts';

function read(header: string, values: number[], swap = false) {
  const data = Buffer.from(Float32Array.from(values).buffer);
  return readPicture(Buffer.concat([Buffer.from(header), swap ? data.swap32() : data]));
}

test.each(['Pf\n1 2\n-1.0\n', 'Pf 1 2 -1 ', 'Pf\r\n1 2\r\n-1.000000\r\n', 'Pf\n# made here\n1\n2\n-1e0\n'])(
  '%j has its bottom row first',
  async (header) => {
    const { info, values } = await read(header, [-1.5, Infinity]);
    expect(info).toMatchObject({ fileType: 'pfm', format: 'r32float', bottomUp: false, warnings: [] });
    expect(values()).toEqual([Infinity, -1.5]);
  },
);

test('a float may begin with the byte of a line feed', async () => {
  expect((await read('Pf\n1 1\n-1\n', [1 + 10 / 2 ** 23])).values()).toEqual([1 + 10 / 2 ** 23]);
});

test('colour, big-endian and with alpha', async () => {
  expect((await read('PF\n2 1\n1\n', [1, 2, 3, 4, 5, 6], true)).values()).toEqual([1, 2, 3, 1, 4, 5, 6, 1]);
  expect((await read('PF4\n1 1\n-1\n', [1, 2, 3, 0.5])).values()).toEqual([1, 2, 3, 0.5]);
});

test('a scale is warned about', async () => {
  const { values, warnings } = await read('Pf\n1 1\n-0.5\n', [3]);
  expect([values(), warnings]).toEqual([[3], ['exposure-ignored']]);
});

test.each(['PF\n1 1\n-1\n', 'Pf\n0 1\n-1\n', 'Pf\n1 1\n0\n', 'Pf\n99999999999 99999999999\n-1\n'])(
  '%j with one float is broken',
  async (header) => {
    await expect(read(header, [1])).rejects.toMatchObject({ code: 'broken-file' });
  },
);
