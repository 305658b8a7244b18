// A warm engine in this process: a whole job, and its compute stage alone.

import assert from 'node:assert/strict';
import sharp from 'sharp';
import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import type { Engine, Result } from '../../engine/types.ts';
import { wallTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, CONTENT_NAMES, image, png } from '../images.ts';

function backendContenders(
  engine: Engine,
  backend: string,
  file: Uint8Array,
  format: string,
  expected: Uint8Array,
): Contender[] {
  const run = (): Promise<Result> => engine.run({ op: 'mips', backend, format }, [file]);
  const check = async (): Promise<void> => assertClose('the file', (await run()).bytes(), expected);
  return [
    { name: `${backend}, engine.run`, check, sample: () => wallTime(run) },
    { name: `${backend}, compute stage`, check, sample: async () => (await run()).report.timings.compute },
  ];
}

async function open(source: Image, format: string): Promise<Contest> {
  const file = await png(source);
  const copy = new Uint8Array(source.data.length);
  const decode = (): Promise<Buffer> => sharp(file).raw().toBuffer();
  const engine = await createEngine();
  const verified = await engine.run({ op: 'mips', backend: 'cpu', format, verify: true }, [file]);
  assert.equal(verified.report.verify?.status, 'pass');
  const { gpu, cpu } = (await engine.capabilities()).backends;
  // `auto` never gives this job to a software adapter.
  const hardware = gpu.available && !gpu.adapter.software;
  const backends = hardware ? ['cpu', 'gpu'] : ['cpu'];
  return {
    method: `wall time from PNG bytes; ${cpu.threads} threads; ${hardware ? gpu.adapter.description : 'no GPU'}`,
    baselines: ['memcpy', 'sharp decode'],
    contenders: [
      {
        name: 'memcpy',
        check: async () => {
          copy.set(source.data);
          assertClose('the copy', copy, source.data);
        },
        sample: () => wallTime(() => copy.set(source.data)),
      },
      {
        name: 'sharp decode',
        check: async () => assertClose('the decoded image', await decode(), source.data),
        sample: () => wallTime(decode),
      },
      ...backends.flatMap((backend) => backendContenders(engine, backend, file, format, verified.bytes())),
    ],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = [
  [4096, 4096],
  [1920, 1080],
].flatMap(([width, height]) =>
  ['rgba8unorm', 'rgba8unorm-srgb'].flatMap((format) =>
    CONTENT_NAMES.map((content) => ({
      name: `engine/${width}x${height}/${format}/${content}`,
      open: () => open(image(content, width, height), format),
    })),
  ),
);
