import { expect, test } from 'vitest';
import { planAtlas } from '../../engine/operations/envmap/atlas.ts';
import { planEnvmap } from '../../engine/operations/envmap/envmap.ts';
import { judge } from '../../oracle/judge.ts';
import { execute, expectSameBytes, imageFrom, useBackends, verifiedOnAll } from '../support/backends.ts';

const backends = useBackends({ featureLevel: 'compatibility' });

/** Light over 20 stops, with black and negative texels. */
function harshSky(width, height) {
  return imageFrom('rgba32float', width, height, (x, y) => {
    const random = (Math.imul(x * 7919 + y * 104_729, 2_654_435_761) >>> 8) / 2 ** 24;
    return [2 ** (20 * random - 5), random < 0.02 ? 1e4 : 0, random - 0.1, 1];
  });
}

function planned(job, traits) {
  const source = { format: 'rgba32float', operand: 0, layers: 1, cube: false, bottomUp: false, ...traits };
  const operands: any = { sources: [{ ...source, layerNames: Array.from({ length: source.layers }) }] };
  const { levels } = (job.op === 'atlas' ? planAtlas : planEnvmap)(
    { format: 'rgba32float', ...job },
    operands,
  );
  return { levels, image: harshSky(source.width, source.height * source.layers) };
}

const faces = (side) => ({ width: side, height: side, layers: 6, cube: true });

test.each([
  [
    { faceSize: 17, rotate: -100, target: 'godot' },
    { width: 301, height: 150, bottomUp: true },
  ],
  [{ faceSize: 16, levels: 1, rotate: 45 }, faces(33)],
  [{ kind: 'specular', faceSize: 8, levels: 3, samples: 200 }, faces(7)],
  [{ kind: 'sh' }, faces(5)],
  [{ op: 'atlas', tileSize: 3, border: 2, target: 'bevy' }, faces(32)],
  [{ op: 'atlas', tileSize: 16 }, faces(32)],
  [
    { op: 'atlas', border: 5 },
    { width: 5, height: 5, bottomUp: true },
  ],
])('%o satisfies the oracle, and bands change nothing', async (job, traits) => {
  const { levels, image } = planned(job, traits);
  for (const [backend, whole] of Object.entries(await verifiedOnAll(backends, levels, image))) {
    const bandBytes = { gpu: 'kind' in job ? 150_000 : 50_000, cpu: 3000 }[backend];
    const banded = await execute(backends[backend], levels, image, { bandBytes });
    expectSameBytes(whole, banded, backend);
    expect([...banded.countsByStep.values()]).toEqual([...whole.countsByStep.values()]);
  }
});

test('the oracle refuses a filtered level that is 0.1 % too bright', async () => {
  const { levels, image } = planned({ kind: 'diffuse', faceSize: 8, samples: 200 }, faces(4));
  const { images, results } = await execute(backends.gpu, levels, image);
  const floats = new Float32Array(results[0].data.buffer);
  floats[0] *= 1.001;
  expect(judge({ levels, images, layer: 0 })[0].mismatches).toBe(1);
});
