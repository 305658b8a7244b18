import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { T, useDevice } from '../../../support/device.ts';
import { BACKENDS, useEngine } from '../../../support/engine.ts';
import { cube, dot, panorama, rawSky, unit } from '../../../support/sky.ts';

const kiln = useEngine();
const gpu = useDevice('core');

const page = readFileSync(new URL('../../../../docs/probes.md', import.meta.url), 'utf8');
const SHADERS = [...page.matchAll(/```wgsl\n(.*?)```/gs)].map(([, code]) => code).join('');

const probes = (skies, job) =>
  kiln.texture({ op: 'probes', ...skies[0].job, ...job }, ...skies.map(({ data }) => data));

/** What the page's shader gives on a real sampler, for each pair of a place and a normal. */
async function sampled({ ktx, format, report }, queries) {
  const { device } = gpu;
  const size = [ktx.pixelWidth, ktx.pixelHeight, ktx.pixelDepth];
  const texture = device.createTexture({
    size,
    format,
    dimension: '3d',
    usage: T.TEXTURE_BINDING | T.COPY_DST,
  });
  const { levelData } = ktx.levels[0];
  const layout = { bytesPerRow: levelData.length / size[1] / size[2], rowsPerImage: size[1] };
  device.queue.writeTexture({ texture }, levelData, layout, size);
  const code = `${SHADERS}
    @group(0) @binding(0) var volume: texture_3d<f32>;
    @group(0) @binding(1) var linear: sampler;
    @group(0) @binding(2) var<storage, read_write> queries: array<array<vec3f, 2>>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      queries[id.x][0] = ${report.options.kind.replace('-', '_')}(volume, linear, queries[id.x][0], queries[id.x][1]);
    }`;
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const buffer = gpu.buffer(Float32Array.from(queries.flat().flatMap((vector) => [...vector, 0])));
  const sampler = device.createSampler({ magFilter: 'linear', minFilter: 'linear' });
  const entries = [texture.createView(), sampler, { buffer }].map((resource, binding) => ({
    binding,
    resource,
  }));
  gpu.submit((encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(queries.length);
    pass.end();
  });
  const floats = await gpu.floats(buffer);
  return queries.map((_, index) => [...floats.subarray(8 * index, 8 * index + 3)]);
}

function expectNear(found, expected, share) {
  const errors = found.flatMap((color, at) => color.map((value, c) => Math.abs(value / expected[at][c] - 1)));
  expect(Math.max(...errors)).toBeLessThan(share);
}

// prettier-ignore
const AXES = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
const SLOPE = [0.2, 0.5, -0.7];
const CENTRE = [0.5, 0.5, 0.5];

/** The cosine lobe keeps 2/3 of light that is linear in direction. */
const radiance = (tint) => (direction) => tint.map((part) => part * (1 + dot(SLOPE, direction)));
const irradiance = (tint, normal) => tint.map((part) => part * (1 + (2 / 3) * dot(SLOPE, normal)));

describe.each([
  ['ambient-cube', 'rgb9e5ufloat', [2, 6, 6], AXES],
  ['sh1', 'rgba16float', [2, 3, 6], [...AXES, unit([1, -2, 3])]],
])('%s', (kind, format, size, normals) => {
  test.each(['gpu', 'cpu'])(
    "on %s, the page's shader finds each probe, and blends between them",
    async (backend) => {
      const grid = [2, 3, 2];
      const cells = Array.from({ length: 12 }, (_, at) => [at % 2, (at >> 1) % 3, Math.floor(at / 6)]);
      const tintAt = (cell) => cell.map((index) => 2 + index);
      const skies = cells.map((cell) => cube(32, radiance(tintAt(cell))));
      const volume = await probes(skies, { kind, backend, grid: '2x3x2' });
      const { pixelWidth, pixelHeight, pixelDepth } = volume.ktx;
      expect([volume.format, [pixelWidth, pixelHeight, pixelDepth], volume.warnings]).toEqual([
        format,
        size,
        [],
      ]);

      // Between probes, and past the box's corners, where the next half or third must not show.
      const asked = [...cells, [0.5, 1.25, 0.75], [-1, -1, -1], [3, 4, 3]];
      const pairs = asked.flatMap((cell) => normals.map((normal) => [cell, normal]));
      const found = await sampled(
        volume,
        pairs.map(([cell, normal]) => [cell.map((index, axis) => (index + 0.5) / grid[axis]), normal]),
      );
      const inside = (cell) => cell.map((index, axis) => Math.min(Math.max(index, 0), grid[axis] - 1));
      expectNear(
        found,
        pairs.map(([cell, normal]) => irradiance(tintAt(inside(cell)), normal)),
        0.01,
      );
    },
  );

  // Without a target, a panorama's centre is +Z and +X lies to its right. Both engines centre it on +X, with +Z to its right.
  test.each([
    [undefined, (normal) => normal],
    ['bevy', ([x, y, z]) => [z, y, x]],
    ['three', ([x, y, z]) => [z, y, x]],
  ])('a panorama lights the world of target %s', async (target, inPanorama) => {
    const volume = await probes([panorama(64, radiance([1, 2, 3]))], { kind, target, grid: '1x1x1' });
    const queries = normals.map((normal) => [CENTRE, normal]);
    const expected = normals.map((normal) => irradiance([1, 2, 3], inPanorama(normal)));
    expectNear(await sampled(volume, queries), expected, 0.01);
  });

  test('its own file passes as a candidate, and not with two probes exchanged', async () => {
    const skies = [1, 2].map((light) => cube(2, () => light));
    const job = { op: 'probes', kind, grid: '2x1x1', ...skies[0].job };
    const parts = { candidate: (await probes(skies, job)).result.bytes() };
    const inputs = skies.map(({ data }) => data);
    expect((await kiln.engine.verify(job, inputs, { parts })).status).toBe('pass');
    expect((await kiln.engine.verify(job, inputs.toReversed(), { parts })).status).toBe('fail');
  });
});

test.each(BACKENDS)('on %s, maxLuminance reports its share of the energy of all probes', async (backend) => {
  const skies = [2, 10].map((light) => cube(4, () => light));
  const { report, texels } = await probes(skies, { backend, grid: '2x1x1', maxLuminance: 4 });
  expect(report.figures).toEqual({ fireflies: 96, energyRemoved: expect.closeTo(6 / 12, 9) });
  expect(texels(0)[0].concat(texels(0)[1])).toEqual([2, 2, 2, 4, 4, 4]);
});

test.each([
  { op: 'probes', grid: '10x10x10' },
  { op: 'pipeline', steps: [{ op: 'atlas', tileSize: 2 }, { op: 'pack' }] },
])('in $op, a cube counts once against the limit on layers', async (joining) => {
  const { job, data } = cube(1, () => 1);
  const inputs = Array.from({ length: 1000 }, () => data);
  const plan = await kiln.engine.plan({ ...joining, cube: true, ...job }, inputs);
  expect(plan.memoryBytes).toBeLessThan(2 ** 26);
});

test.each([
  [{}, 'probes needs a grid'],
  [{ grid: '2x1' }, 'such as 8x4x8'],
  [{ grid: '2x1x1' }, 'grid=2x1x1 has 2 probes, and the input has 1 panorama'],
  [{ grid: '1x1x1', kind: 'sh1', format: 'rgb9e5ufloat' }, 'use rgba16float'],
  [{ grid: '1x1x1', format: 'bc6h' }, 'would blend probes'],
  [{ grid: '1x1x1', target: 'gltf' }, /^target=gltf .*; leave it out$/],
  [{ grid: '1x1x1', target: 'godot' }, 'use atlas'],
  [{ grid: '1x1x1', rawWidth: 4, rawHeight: 2, onlyLayer: 0 }, 'run pack'],
])('%j is refused', async (job, message) => {
  await expect(probes([panorama(4, () => 1)], job)).rejects.toThrow(message);
});

test('a square that is no face is refused', async () => {
  await expect(probes([rawSky(2, 2, 1, () => 1)], { grid: '1x1x1' })).rejects.toThrow('or six square faces');
});
