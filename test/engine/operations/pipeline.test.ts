import { describe, expect, test, vi } from 'vitest';
import { parseJob } from '../../../core/job.ts';
import { DEFAULT_LIMITS } from '../../../core/limits.ts';
import { stepsFor } from '../../../core/steps/step.ts';
import { GpuScope } from '../../../engine/backends/gpu/scope.ts';
import { prepare } from '../../../engine/run/prepare.ts';
import { photoLike } from '../../../fixtures/content.ts';
import { encodePng } from '../../../fixtures/png.ts';
import { BACKENDS, pngOf, useEngine } from '../../support/engine.ts';
import { validKtx2 } from '../../support/ktx.ts';
import { asColor, cube, panorama } from '../../support/sky.ts';

const kiln = useEngine();
const input = encodePng({ width: 24, height: 18, samples: photoLike(24, 18) });
const color = { op: 'color', from: 'display-p3', to: 'srgb' };
const blur = { op: 'convolve', kernel: 'gaussian:1', wrap: 'repeat' };

describe.each(BACKENDS)('on %s', (backend) => {
  test('gives the texels of its steps run one by one', async () => {
    const steps = [color, ...(backend === 'cpu' ? [] : [blur]), { op: 'mips', filter: 'mitchell' }];
    let file: Uint8Array = input;
    let apart;
    for (const step of steps) file = (apart = await kiln.texture({ ...step, backend }, file)).result.bytes();
    const { texels, report } = await kiln.texture(
      { op: 'pipeline', backend, steps: JSON.stringify(steps) },
      input,
    );
    expect([0, 1, 4].map((level) => texels(level))).toEqual([0, 1, 4].map((level) => apart.texels(level)));
    expect(report.options.steps).toMatchObject(steps.map(({ op }) => ({ op, recipe: `texkiln.${op}/1` })));
  });
});

test('reads its input once, and uploads it once', async () => {
  const job = parseJob({ op: 'pipeline', backend: 'gpu', steps: [color, blur, { op: 'mips' }] });
  const { plan } = await prepare(job, [input], DEFAULT_LIMITS);
  expect(stepsFor(plan.levels).filter(({ kind }) => kind === 'source')).toHaveLength(1);
  const upload = vi.spyOn(GpuScope.prototype, 'upload');
  await kiln.run(job, [input]);
  expect(upload).toHaveBeenCalledTimes(1);
  upload.mockRestore();
});

test('output options go to the last step, which may give JSON, and parts to the step that takes them', async () => {
  const packed = await kiln.texture(
    { op: 'pipeline', steps: [color, { op: 'mips', levels: 2 }], format: 'rgb9e5ufloat', zstd: 3 },
    input,
  );
  expect([packed.format, packed.ktx.levelCount, packed.ktx.supercompressionScheme]).toEqual([
    'rgb9e5ufloat',
    2,
    2,
  ]);
  const parts = { kernel: Buffer.from('[[0]]') };
  const stats = await kiln.run({ op: 'pipeline', steps: [{ op: 'convolve' }, { op: 'stats' }] }, [input], {
    parts,
  });
  expect(JSON.parse(Buffer.from(stats.bytes()).toString()).layers[0].max.slice(0, 3)).toEqual([0, 0, 0]);
});

test.each([
  [{}, 'needs steps'],
  [{ steps: '[{"op":' }, 'use a JSON list'],
  [{ steps: [color, { op: 'mips', level: 2 }] }, 'step 2: mips has no option "level"; did you mean levels?'],
  [{ steps: [{ op: 'stats' }, { op: 'mips' }] }, 'step 1: stats can only be the last step'],
  [{ steps: [{ op: 'mips', verify: true }] }, 'give it beside steps'],
  [{ steps: [{ op: 'mips', format: 'r8unorm' }], format: 'rg8unorm' }, 'give it once'],
])('%j is refused', async (job, message) => {
  await expect(kiln.run({ op: 'pipeline', ...job }, [input])).rejects.toThrow(message);
});

describe('envmap among other steps', () => {
  const envmap = { op: 'envmap', faceSize: 4, format: 'rgba32float' };
  const floats = { op: 'pack', format: 'rgba16float' };
  const wide = panorama(16, asColor);
  const faces = cube(8, asColor);
  const SKIES = {
    panorama: [wide.job, [wide.data]],
    panoramas: [wide.job, [wide.data, panorama(16, () => 3).data]],
    cube: [{ ...faces.job, cube: true }, [faces.data]],
  };
  const piped = (sky, steps, job = {}) =>
    kiln.texture({ op: 'pipeline', steps, ...SKIES[sky][0], ...job }, ...SKIES[sky][1]);
  const levelsOf = ({ ktx }) => ktx.levels.map(({ levelData }) => Buffer.from(levelData));

  test.each([
    ['panorama', [{ ...envmap, maxLuminance: 1 }, { op: 'color', to: 'rec2020' }, { op: 'mips' }, floats]],
    ['panoramas', [floats, envmap, { op: 'pack', format: 'bc6h' }]],
    ['cube', [{ op: 'mips', size: 'half' }, envmap]],
    ['cube', [{ ...floats, maxLuminance: 1 }, envmap, { ...envmap, rotate: 90 }, floats]],
    ['panoramas', [envmap, { op: 'atlas', tileSize: 4 }, floats]],
    ['panoramas', [envmap, { op: 'probes', grid: '1x2x1' }]],
  ])('a %s through %j gives what its steps give one by one', async (sky, steps) => {
    let [reading, files] = SKIES[sky];
    const figures = [];
    let apart;
    for (const step of steps) {
      apart = await kiln.run({ ...step, ...reading, target: 'bevy' }, files);
      [reading, files] = [{}, [apart.bytes()]];
      figures.push(apart.report.figures);
    }
    const job = { op: 'pipeline', steps, ...SKIES[sky][0], target: 'bevy', verify: true };
    const whole = await kiln.run(job, SKIES[sky][1]);
    const [together, alone] = [whole, apart].map((result) => ({ ktx: validKtx2(result.bytes()) }));
    expect(levelsOf(together)).toEqual(levelsOf(alone));
    expect([together.ktx.faceCount, together.ktx.layerCount]).toEqual([
      alone.ktx.faceCount,
      alone.ktx.layerCount,
    ]);
    expect(whole.report.figures.steps.slice(0, -1)).toEqual(figures.slice(0, -1));
  });

  test('stats measures the cube, and onlyLayer takes one face of the last step', async () => {
    const stats = await kiln.run(
      { op: 'pipeline', steps: [{ ...envmap, maxLuminance: 9 }, { op: 'stats' }], ...wide.job, verify: true },
      [wide.data],
    );
    const { layers, cubes } = JSON.parse(Buffer.from(stats.bytes()).toString());
    expect([layers.length, cubes[0].weightedMean[1]]).toEqual([6, expect.closeTo(1, 3)]);
    const all = await piped('panoramas', [envmap, floats]);
    const one = await piped('panoramas', [envmap, floats], { onlyLayer: 2 });
    expect([one.ktx.faceCount, one.texels(1)]).toEqual([1, all.texels(1, 2)]);
  });

  test('every stage counts in the plan', async () => {
    const plan = (steps) => kiln.engine.plan({ op: 'pipeline', steps, ...wide.job }, [wide.data]);
    const [first, both] = [await plan([envmap]), await plan([envmap, floats])];
    expect(both.cpuSeconds).toBeGreaterThan(first.cpuSeconds);
    expect(both.memoryBytes).toBeGreaterThan(first.memoryBytes);
    expect(both.exact).toBe(false);
  });
});

describe('what one step hands to the next', () => {
  const run = (job, ...inputs) => kiln.texture({ op: 'pipeline', backend: 'reference', ...job }, ...inputs);
  const grey = (value, options = {}) => pngOf(1, [[value]], { colorType: 'grey', ...options });

  test('an alpha that combine made', async () => {
    const steps = [
      { op: 'mips', combine: '0.r,0.r,0.r,1.r' },
      { op: 'convolve', kernel: [[1]] },
    ];
    expect((await run({ steps }, grey(200), grey(50))).texels(0)).toEqual([[200, 200, 200, 50]]);
  });

  test('not a warning that it has given', async () => {
    const steps = [
      { op: 'convolve', kernel: [[2]], role: 'data' },
      { op: 'pack', format: 'rgba8unorm' },
    ];
    const { report, warnings } = await run({ steps }, grey(200));
    expect(warnings).toEqual(['clamped', 'reference-backend']);
    expect(report.figures.steps[1].clamped).toBe(0);
  });

  test('not a role that color has no use for', async () => {
    const { warnings } = await run(
      { steps: [{ op: 'mips' }, { op: 'color', from: 'srgb' }] },
      grey(9, { depth: 16 }),
    );
    expect(warnings).toEqual(['reference-backend']);
  });

  test('the backend, so that reference names the strategy that it runs', async () => {
    const { report } = await run({ steps: [{ op: 'convolve', kernel: 'box:31' }] }, grey(9));
    expect(report.figures.steps).toEqual([{ strategy: 'direct' }]);
  });

  test('a warning for what no step takes', async () => {
    const job = { op: 'pipeline', steps: [{ op: 'stats' }], container: 'png' };
    const { warnings } = await kiln.engine.plan(job, [input], { parts: { kernel: Buffer.from('[[1]]') } });
    expect(warnings.map(({ message }) => message.split(' has no effect')[0])).toEqual([
      'the part kernel',
      'container',
    ]);
  });

  test('a warning where it drops the levels', async () => {
    const { warnings } = await kiln.engine.plan({ op: 'pipeline', steps: [{ op: 'mips' }, blur] }, [input]);
    expect(warnings.map(({ code }) => code)).toEqual(['one-level']);
  });
});
