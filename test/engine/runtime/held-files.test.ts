import { expect, test } from 'vitest';
import { whileHeld } from '../../../engine/runtime/index.ts';

/** Fails with each of the codes in turn, as Windows would, and then succeeds. */
const failing = (codes) => () => {
  if (codes.length > 0) throw Object.assign(new Error(), { code: codes.shift() });
};

test('a held file is tried again until it is free', async () => {
  const codes = ['EPERM', 'EBUSY', 'EACCES'];
  await whileHeld(failing(codes), 60_000);
  expect(codes).toEqual([]);
});

test('another fault is not, and neither is a hold that outlasts the patience', async () => {
  await expect(whileHeld(failing(['ENOSPC']), 60_000)).rejects.toMatchObject({ code: 'ENOSPC' });
  await expect(whileHeld(failing(Array(100).fill('EBUSY')), 20)).rejects.toMatchObject({ code: 'EBUSY' });
});
