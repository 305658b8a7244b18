// The manifest of docs/lighting.md.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeExr } from '../../fixtures/exr.ts';
import { encodeRadiance } from '../../fixtures/radiance.ts';
import { pngOf, useEngine } from '../support/engine.ts';
import { project } from './project.ts';

const kiln = useEngine();
const page = readFileSync(new URL('../../docs/lighting.md', import.meta.url), 'utf8');
const [, MANIFEST] = /```yaml\n(.*?)```/s.exec(page);

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const isCovered = (at) => at % 16 < 5 && at < 16 * 7;

/** Grey, of whole values below 256. */
function hdr(width, height, lightAt) {
  const texels = times(width * height, (at) => [lightAt(at), lightAt(at), lightAt(at), 136]);
  return encodeRadiance(`-Y ${height} +X ${width}`, texels.flat());
}

function bake() {
  const plane = (covered) => Float32Array.from(times(256, (at) => (isCovered(at) ? covered : 0)));
  const light = plane(80);
  return {
    'bake/lightmaps/hall.exr': encodeExr({
      width: 16,
      height: 16,
      channels: { R: light, G: light, B: light, A: plane(1) },
    }),
    'bake/lightmaps/yard.hdr': hdr(16, 16, (at) => (isCovered(at) ? 200 : 20)),
    'bake/lightmaps/yard.png': pngOf(
      16,
      times(256, (at) => [isCovered(at) ? 255 : 0]),
      { colorType: 'grey' },
    ),
    ...Object.fromEntries(
      times(24, (index) => [`bake/probes/probe${index}.hdr`, hdr(4, 2, () => 100 + 4 * index)]),
    ),
    'bake/sky.hdr': hdr(32, 16, () => 160),
  };
}

test.each([
  ['bevy', 'bc6h', 'bc6h-rgb-ufloat'],
  ['three', 'rgb9e5ufloat', 'rgb9e5ufloat'],
])('makes the lighting of %s in %s', async (target, format, written) => {
  const manifest = MANIFEST.replace('target: bevy', `target: ${target}`).replace(
    'format: bc6h',
    `format: ${format}`,
  );
  const { report, read, ktx2 } = project({ 'texkiln.json': manifest, ...bake() });
  const { results } = await report();
  expect(results.map(({ status, error }) => error ?? status)).toEqual(times(6, () => 'built'));
  const warnings = results
    .flatMap((result) => result.warnings)
    .filter(({ code }) => code !== 'target-layers');
  expect(warnings).toEqual([]);
  expect(results.map((result) => result.format)).toEqual(times(6, () => written).with(2, 'rgb9e5ufloat'));

  const redsOf = async (name) => {
    const job = { op: 'pack', format: 'r32float', role: 'data', container: 'raw' };
    return [...new Float32Array((await kiln.run(job, [read(`assets/${name}.ktx2`)])).bytes().slice().buffer)];
  };
  // Every texel of every level. Radiance values stand for the middle of their step, and BC6H rounds.
  const expected = { hall: 50, yard: 200, sky: 160, sky_diffuse: 160, sky_specular: 160 };
  for (const [name, light] of Object.entries(expected)) {
    const errors = (await redsOf(name)).map((red) => Math.abs(red / light - 1));
    expect(Math.max(...errors), name).toBeLessThan(0.01);
  }
  expect([ktx2('assets/hall.ktx2').levelCount, ktx2('assets/sky_specular.ktx2').faceCount]).toEqual([4, 6]);
  expect(JSON.parse(read('reports/hall.json').toString())).toMatchObject({
    fireflies: 35,
    energyRemoved: expect.closeTo(30 / 80, 9),
  });

  // The slice of probes 8 to 15, which shows them twice: for +x and for −x.
  const { pixelWidth, pixelHeight, pixelDepth } = ktx2('assets/irradiance.ktx2');
  const slice = (await redsOf('irradiance')).slice(16, 32).map((red) => Math.round((red - 100) / 4));
  expect([pixelWidth, pixelHeight, pixelDepth]).toEqual([4, 4, 9]);
  expect(slice).toEqual(times(16, (at) => 8 + (at % 8)));
});
