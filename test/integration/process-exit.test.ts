import { expect, test } from 'vitest';
import { runScript } from '../support/run-script.ts';

test.each(['await engine.close();', ''])('a script that ends with "%s" exits by itself', (ending) => {
  const { status, stdout, stderr } = runScript(`
      import { createEngine } from './dist/index.js';
      import { encodePng } from './fixtures/png.ts';
      const input = encodePng({ width: 256, height: 256, samples: new Uint8Array(4 * 256 * 256) });
      const engine = await createEngine();
      for (const backend of ['gpu', 'cpu']) {
        console.log((await engine.run({ op: 'mips', backend, verify: true }, [input])).report.verify.status);
      }
      ${ending}
    `);
  expect([status, stdout], stderr).toEqual([0, 'pass\npass\n']);
});

test('a script survives a collection after closing a device that was still compiling', () => {
  const script = `
      import { setTimeout } from 'node:timers/promises';
      import { GpuBackend } from './engine/backends/gpu/gpu-backend.ts';
      async function closeEarly() {
        const backend = await GpuBackend.open();
        void backend.pipelines.get({ name: 'poison', wgsl: ['poison'] }).catch(() => {});
        await backend.close();
      }
      for (let round = 0; round < 20; round++) {
        await closeEarly();
        gc();
        await setTimeout(2);
      }`;
  const { status, stderr } = runScript(script, { NODE_OPTIONS: '--expose-gc', MALLOC_PERTURB_: '165' });
  expect(status, stderr).toBe(0);
});
