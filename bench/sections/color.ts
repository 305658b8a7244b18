// 8-bit colour conversion on one thread, against jscolorengine's matrix-shaper kernel.

import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import { cpuTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, image } from '../images.ts';

/** What is used of jscolorengine, which has no types. */
interface PeerTransform {
  create(from: string, to: string, intent: number): void;
  transformArray(input: Uint8ClampedArray, alphaIn: true, alphaOut: true, keepAlpha: true): Uint8ClampedArray;
  kernelInfo(): unknown;
}

interface Peer {
  Transform: new (options: object) => PeerTransform;
  eIntent: { relative: number };
}

const SIDE = 2048;
/** Conversions in one sample, which is then long beside the clock's step. */
const REPEATS = 8;

const CONTENTS: Record<string, () => Image> = {
  solid: () => ({
    ...image('noise', SIDE, SIDE),
    data: new Uint8Array(new Uint32Array(SIDE * SIDE).fill(0xff40_6090).buffer),
  }),
  noise: () => image('noise', SIDE, SIDE),
  photo: () => image('photo', SIDE, SIDE),
};

async function meanCpuTime(work: () => unknown): Promise<number> {
  const total = await cpuTime(async () => {
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      await work();
      // Each pays for freeing its own arrays.
      await setImmediate();
    }
  });
  return total / REPEATS;
}

async function open({ data, width, height }: Image): Promise<Contest> {
  const engine = await createEngine({ threads: 1 });
  const raw = { rawFormat: 'rgba8unorm', rawWidth: width, rawHeight: height, container: 'raw' } as const;
  const job = { op: 'color', from: 'adobe-rgb', to: 'srgb', backend: 'cpu', ...raw } as const;
  // The peer checks all of the result, and the oracle a strip.
  await engine.run({ ...job, rawHeight: 64, verify: true }, [data.subarray(0, 4 * width * 64)]);
  const ours = (await engine.run(job, [data])).bytes();

  const { Transform, eIntent } = createRequire(import.meta.url)('jscolorengine') as Peer;
  const peer = new Transform({ dataFormat: 'int8', buildLut: false });
  peer.create('*AdobeRGB', '*sRGB', eIntent.relative);
  const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  const convert = (): Uint8ClampedArray => peer.transformArray(pixels, true, true, true);

  const contenders: Contender[] = [
    {
      name: 'jscolorengine',
      check: async () => {
        assertClose('its result', new Uint8Array(convert().buffer), ours, 1);
        const kernel = JSON.stringify(peer.kernelInfo());
        if (!/matrix.?shaper.*simd/i.test(kernel)) throw new Error(`it chose a slower kernel: ${kernel}`);
      },
      sample: () => meanCpuTime(convert),
    },
    {
      name: 'texkiln cpu',
      check: async () => assertClose('the result', (await engine.run(job, [data])).bytes(), ours),
      sample: () => meanCpuTime(() => engine.run(job, [data])),
    },
  ];
  return {
    method: `CPU time of all threads, Adobe RGB to sRGB, RGBA8 into a new array; a whole job with one worker`,
    baselines: ['jscolorengine'],
    contenders,
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = Object.entries(CONTENTS).map(([content, make]) => ({
  name: `color/${SIDE}x${SIDE}/${content}`,
  open: () => open(make()),
}));
