import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { digestOfBytes, digestOfFile } from '../../assets/digest.ts';
import { workspace } from '../cli/built-cli.ts';

const sha = (bytes) => createHash('sha256').update(bytes).digest();

test.each([2 ** 21 + 1, 2 ** 22])(
  '%i bytes have the digest that lock files hold, on disk and in memory',
  async (length) => {
    const bytes = Buffer.alloc(length, 'seven b');
    const expected = sha(
      Buffer.concat([sha(bytes.subarray(0, 2 ** 21)), sha(bytes.subarray(2 ** 21))]),
    ).toString('hex');
    expect(await digestOfBytes(bytes)).toBe(expected);
    expect(await digestOfFile(workspace({ a: bytes }).path('a'))).toBe(expected);
  },
);
