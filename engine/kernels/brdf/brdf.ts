import type { BrdfStep } from '../../../core/steps/brdf.ts';
import { pack } from '../shared/pack.ts';
import { once, stepPass, type Pass } from '../shared/pass.ts';
import { BrdfParams } from '../structs.generated.ts';

/** Points for each quarter circle of azimuth, and along the slope at each azimuth. */
const AZIMUTHS = 12;
const SLOPES = 48;

/** The Legendre polynomial of this degree at `x`, and its derivative. */
function legendre(degree: number, x: number): [value: number, derivative: number] {
  let [before, value] = [1, x];
  for (let n = 2; n <= degree; n++)
    [before, value] = [value, ((2 * n - 1) * x * value - (n - 1) * before) / n];
  return [value, (degree * (x * value - before)) / (x * x - 1)];
}

/** The Gauss-Legendre rule on 0 to 1. Newton's method finds each root. */
function gaussLegendre(count: number): [at: number, weight: number][] {
  return Array.from({ length: count }, (_, index) => {
    let root = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
    for (let turn = 0; turn < 5; turn++) {
      const [value, derivative] = legendre(count, root);
      root -= value / derivative;
    }
    return [(1 + root) / 2, 1 / ((1 - root * root) * legendre(count, root)[1] ** 2)];
  });
}

/** WGSL's own cosine may be wrong by 2^-11. At a grazing view the integrand turns sharply between the two quarters. */
const points = once(() => {
  const azimuths = [0, 1].flatMap((quarter) =>
    gaussLegendre(AZIMUTHS).map(([at, weight]) => [Math.cos(((quarter + at) * Math.PI) / 2), weight / 2]),
  );
  return new Uint32Array(Float32Array.from([...azimuths, ...gaussLegendre(SLOPES)].flat()).buffer);
});

export function brdfPass(step: BrdfStep): Pass {
  return stepPass(step, {
    kernel: { name: 'brdf', wgsl: ['brdf'] },
    cost: 400,
    table: points,
    band: (rows, offset) => ({
      sourceRows: [],
      params: pack(BrdfParams, {
        side: step.width,
        azimuths: 2 * AZIMUTHS,
        slopes: SLOPES,
        first: rows.first * step.width,
        count: rows.count * step.width,
        offset,
      }),
    }),
  });
}
