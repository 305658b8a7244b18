// Raw texels in and levels out, in this process: all that a job costs beside decoding.

import type { Image } from '../../core/texture.ts';
import { createEngine, type Result } from '../../engine/index.ts';
import { wallTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, CONTENT_NAMES, image, rawOptions } from '../images.ts';

/** Between buffers whose pages are in memory already. */
function memcpy(name: string, length: number): Contender {
  const from = new Uint8Array(length).fill(1);
  const to = new Uint8Array(length);
  return {
    name,
    check: async () => {
      to.set(from);
      assertClose('the copy', to, from);
    },
    sample: () => wallTime(() => to.set(from)),
  };
}

async function open(source: Image, role: string): Promise<Contest> {
  const engine = await createEngine();
  const run = (backend: string, verify = false): Promise<Result> =>
    engine.run({ op: 'mips', container: 'raw', backend, role, verify, ...rawOptions(source) }, [source.data]);
  const expected = (await run('cpu', true)).bytes();
  const { gpu, cpu } = (await engine.capabilities()).backends;
  const hardware = gpu.available && !gpu.adapter.software;
  const backends = (hardware ? ['cpu', 'gpu'] : ['cpu']).map((backend) => ({
    name: backend,
    check: async () => assertClose('the levels', (await run(backend)).bytes(), expected),
    sample: () => wallTime(() => run(backend)),
  }));
  return {
    method: `wall time; ${cpu.threads} threads; ${hardware ? gpu.adapter.description : 'no GPU'}`,
    baselines: ['memcpy of the base', 'memcpy of input and output'],
    contenders: [
      memcpy('memcpy of the base', source.data.length),
      memcpy('memcpy of input and output', source.data.length + expected.length),
      ...backends,
    ],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = Object.entries({
  rgba8unorm: 'data',
  'rgba8unorm-srgb': 'color',
}).flatMap(([format, role]) =>
  CONTENT_NAMES.map((content) => ({
    name: `raw/4096x4096/${format}/${content}`,
    open: () => open(image(content, 4096, 4096), role),
  })),
);
