import sharp from 'sharp';
import { expect, test } from 'vitest';
import { freeingOf } from '../../../engine/runtime/large-buffers.ts';

test('only large buffers that can be moved are freed, and only when asked', async () => {
  const large = new Uint8Array(1 << 20);
  const create = { width: 512, height: 512, channels: 4, background: 'red' } as const;
  const kept = [
    Buffer.from('pooled'),
    new Uint8Array(new SharedArrayBuffer(1 << 20)),
    await sharp({ create }).raw().toBuffer(),
  ];
  const free = freeingOf([...kept, large.subarray(0, 4), large.subarray(4)]);
  expect(large).toHaveLength(1 << 20);
  free();
  expect([large, ...kept].map(({ length }) => length)).toEqual([0, 6, 1 << 20, 1 << 20]);
});
