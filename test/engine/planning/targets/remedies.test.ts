// A remedy names nothing that the job's target or container then refuses.

import { expect, test } from 'vitest';
import { encodePng } from '../../../../fixtures/png.ts';
import { imageFrom } from '../../../support/backends.ts';
import { pngOf, rawOf, useEngine } from '../../../support/engine.ts';

const suite = useEngine({ oneShot: true });

const light = (value) => rawOf(imageFrom('rgba32float', 16, 8, () => [value, value, value, 1]));
const SUN = light(900);
const GLASS = [
  {},
  pngOf(
    4,
    Array.from({ length: 16 }, () => [200, 100, 50, 128]),
  ),
] as const;
const DEEP = [{}, encodePng({ width: 4, height: 4, depth: 16, samples: Array(64).fill(65535) })] as const;

async function remedyOf(job, [raw, data], code: string): Promise<string | undefined> {
  const { report } = await suite.run({ op: 'mips', backend: 'cpu', ...raw, ...job }, [data]);
  return report.warnings.find((warning) => warning.code === code)?.message.replace(/^[^;]*; /, '');
}

test.for([
  [{ op: 'envmap' }, SUN, 'clamped'],
  [{ op: 'envmap', preset: 'desktop' }, SUN, 'clamped'],
  [{ op: 'atlas', tileSize: 6 }, SUN, 'clamped'],
  [{ op: 'mips', encode: 'etc1s' }, SUN, 'clamped'],
  [{ op: 'color' }, SUN, 'clamped'],
  [{ op: 'convolve', kernel: 'box:3' }, SUN, 'clamped'],
  [{ op: 'pipeline', steps: [{ op: 'atlas', tileSize: 6 }, { op: 'pack' }] }, SUN, 'clamped'],
  [{ op: 'mips' }, DEEP, 'precision-lost'],
  [{ op: 'mips', reduction: 'max' }, GLASS, 'not-conservative'],
  [{ op: 'color', to: 'srgb-linear' }, GLASS, 'curve-replaced'],
] as const)('%j for glTF is advised no other format (%#)', async ([job, input, code]) => {
  expect(await remedyOf({ ...job, target: 'gltf' }, input, code)).toBe(
    `KHR_texture_basisu has no format that avoids this, so give allow=${code} if that will do`,
  );
});

test.for([
  [
    { target: 'three', format: 'bc7' },
    SUN,
    'precision-lost',
    'rgb9e5ufloat or rgba16float keeps HDR',
    { format: 'rgb9e5ufloat' },
  ],
  [
    { target: 'bevy', format: 'bc7' },
    SUN,
    'precision-lost',
    'bc6h, rgb9e5ufloat or rgba16float keeps HDR',
    { format: 'bc6h' },
  ],
  [
    { target: 'godot', format: 'bc1' },
    GLASS,
    'alpha-dropped',
    'use BC7 or BC3, or give allow=alpha-dropped',
    { format: 'bc3' },
  ],
  [{ preset: 'web' }, light(1e6), 'clamped', 'use a wider format to avoid that', { format: 'rgba32float' }],
  [
    { container: 'png' },
    SUN,
    'clamped',
    'use a wider format and container=ktx2 to avoid that',
    { format: 'rgba16float', container: 'ktx2' },
  ],
] as const)('the remedy for %j works', async ([job, input, code, remedy, change]) => {
  expect(await remedyOf(job, input, code)).toBe(remedy);
  expect(await remedyOf({ ...job, ...change }, input, code)).toBeUndefined();
});

test('an earlier step of a pipeline for glTF may have a wider format', async () => {
  const job = (format) => ({
    op: 'pipeline',
    target: 'gltf',
    steps: [{ op: 'atlas', tileSize: 6, format }, { op: 'pack' }],
  });
  expect(await remedyOf(job('rgba8unorm-srgb'), SUN, 'clamped')).toBe('use a wider format to avoid that');
});

test('float32 is advised no wider format', async () => {
  expect(await remedyOf({ op: 'color', format: 'rgba32float' }, light(1e30), 'clamped')).toBe(
    'no format is wider, so give allow=clamped if that will do',
  );
});

test('color for glTF is told to convert to sRGB', async () => {
  const plan = (job) => suite.engine.plan({ op: 'color', target: 'gltf', ...job }, [GLASS[1]]);
  await expect(plan({ to: 'adobe-rgb' })).rejects.toThrow(/not encoded as sRGB; give to=srgb$/);
  await expect(plan({ format: 'rgba8unorm' })).rejects.toThrow(/; give to=srgb, and leave out format$/);
  expect((await plan({ to: 'srgb' })).warnings).toEqual([]);
});
