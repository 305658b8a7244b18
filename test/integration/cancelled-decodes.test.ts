import { expect, test } from 'vitest';
import { useEngine } from '../support/engine.ts';

const kiln = useEngine({ threads: 1 });

// Node aborts the process if a thread is stopped while it makes a zlib handle, which this file needs a thousand of.
test('the process outlives jobs that are cancelled while they inflate', async () => {
  const raw = { rawFormat: 'rgba16float', rawWidth: 4, rawHeight: 16384 } as const;
  const written = await kiln.engine.run(
    { op: 'pack', backend: 'cpu', format: 'rgba16float', container: 'exr', ...raw },
    [new Uint8Array(32 * 16384)],
  );
  const layers = Array(64).fill(written.bytes());
  for (let round = 0; round < 120; round++) {
    const signal = AbortSignal.timeout(60 + (round % 50));
    await expect(
      kiln.engine.run({ op: 'stats', backend: 'cpu', array: true }, layers, { signal }),
    ).rejects.toMatchObject({ name: 'TimeoutError' });
  }
});
