// Through the command line and the service, and at real sizes.

import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { stepsFor } from '../../core/steps/step.ts';
import { rowBytes } from '../../core/texture.ts';
import { lower, NO_FUSION } from '../../engine/kernels/lower.ts';
import { bandRows } from '../../engine/kernels/shared/bands.ts';
import { rowCount } from '../../engine/kernels/shared/pass.ts';
import { planEnvmap } from '../../engine/operations/envmap/envmap.ts';
import { workspace } from '../cli/built-cli.ts';
import { checkerPng, formOf, ktx2Of, startService } from '../routes/service.ts';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';
import { useEngine } from '../support/engine.ts';
import { cubeTexels, dot, energyOf, ggxLobe, panoramaAngle, panoramaDirection } from '../support/sky.ts';

const { texture, run } = useEngine();
const png = await checkerPng(8);
const FACES = Object.fromEntries([0, 1, 2, 3, 4, 5].map((face) => [`${face}.png`, png]));
const NAMES = Object.keys(FACES).join(' ');

test('the command line makes a cube, harmonics and an atlas', async () => {
  const { run: cli, ktx2, read } = workspace(FACES);
  await cli(`envmap ${NAMES} --cube --kind specular -o sky.ktx2`);
  expect(ktx2('sky.ktx2')).toMatchObject({ faceCount: 6, pixelWidth: 8, levels: { length: 4 } });

  const printed = JSON.parse((await cli('envmap sky.ktx2 --kind sh')).stdout);
  expect(printed.irradiance[0][0] * 0.282095).toBeCloseTo(0.5, 3);
  await cli('envmap sky.ktx2 --kind sh --out-dir out');
  expect(JSON.parse(read('out/sky.json').toString())).toEqual(printed);

  const report = JSON.parse((await cli(`atlas ${NAMES} -o probes.ktx2 --json`)).stdout);
  expect(report).toMatchObject({ inputs: Object.keys(FACES), figures: { probes: { length: 6 } } });
  expect(ktx2('probes.ktx2')).toMatchObject({ pixelWidth: 30, pixelHeight: 20, faceCount: 1, layerCount: 0 });
});

test('the service does too', async () => {
  const service = await startService();
  onTestFinished(() => service.close());
  const post = (path) =>
    fetch(`${service.url}/v1/${path}`, {
      method: 'POST',
      body: formOf(...Object.values(FACES).map((face) => ['image', face])),
    });
  expect(await ktx2Of(await post('envmap?kind=diffuse&faceSize=8&verify'))).toMatchObject({ faceCount: 6 });
  expect((await (await post('envmap?kind=sh')).json()).coefficients).toHaveLength(9);
  expect(await ktx2Of(await post('atlas?cube&tileSize=8&verify'))).toMatchObject({ pixelWidth: 10 });
});

test.skipIf(!hasCorpus).each(['diffuse', 'specular'])(
  '%s of a sunset matches a sum over every texel of the panorama',
  async (kind) => {
    const file = readFileSync(corpusFiles('hdr').find((path) => path.includes('venice')));
    const raw = await run({ op: 'pack', format: 'rgba32float', container: 'raw' }, [file]);
    const floats = new Float32Array(Uint8Array.from(raw.bytes()).buffer);
    const sources = Array.from({ length: 1024 * 512 }, (_, at) => ({
      direction: panoramaDirection(at % 1024, at >> 10, 1024),
      energy: floats[4 * at] * panoramaAngle(at >> 10, 1024),
    }));
    const total = sources.reduce((sum, { energy }) => sum + energy, 0);

    const made = await texture({ op: 'envmap', kind, format: 'rgba32float' }, file);
    const roughness: any = made.report.figures.roughness ?? [1];
    expect(made.report.verify.levels.at(-1).texels).toBeGreaterThan(0);
    for (const level of roughness.keys()) {
      const texels = cubeTexels(made, level);
      expect(Math.abs(energyOf(texels) / total - 1)).toBeLessThan(0.005);
      if (roughness[level] === 0) continue;
      const lobe = ggxLobe(roughness[level]);
      const byBrightness = texels.toSorted((a, b) => b.color[0] - a.color[0]);
      const errors = Array.from({ length: 40 }, (_, at) => {
        const { color, direction } = byBrightness[Math.floor(texels.length * (at / 40) ** 3)];
        return Math.abs(
          color[0] /
            sources.reduce((sum, source) => sum + source.energy * lobe(dot(direction, source.direction)), 0) -
            1,
        );
      });
      expect(Math.max(...errors)).toBeLessThan(0.02);
    }
  },
);

test.each([256, 1024, 2048])(
  'no band of an 8k panorama outgrows a 128 MiB binding at size %i',
  (faceSize) => {
    const operands: any = { sources: [{ format: 'rgba32float', width: 8192, height: 4096, layers: 1 }] };
    const { levels } = planEnvmap({ op: 'envmap', faceSize }, operands);
    const passes = lower(stepsFor(levels), NO_FUSION);
    const sizes = passes.flatMap((pass) =>
      bandRows(pass, { bytes: 64 << 20, work: 2 ** 27 }).map(
        (rows) => rowCount(pass.band(rows).sourceRows) * rowBytes(pass.inputs[0]),
      ),
    );
    expect(Math.max(...sizes)).toBeLessThanOrEqual(128 << 20);
  },
);

test('an 8k panorama keeps the energy of one texel at its pole', async () => {
  const floats = new Float32Array(8192 * 4096);
  floats[5000] = 1 / panoramaAngle(0, 8192);
  const raw = { rawFormat: 'r32float', rawWidth: 8192, rawHeight: 4096 };
  const job = { op: 'envmap', ...raw, format: 'rgba32float', onlyLevel: 4, verify: false };
  const made = await texture(job, new Uint8Array(floats.buffer));
  expect(made.report.options.faceSize).toBe(1024);
  expect(Math.abs(energyOf(cubeTexels(made)) - 1)).toBeLessThan(0.001);
});
