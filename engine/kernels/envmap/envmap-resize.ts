import { BRIGHTEST, type SkyResizeStep } from '../../../core/steps/envmap.ts';
import { packRows } from '../shared/bands.ts';
import { pack } from '../shared/pack.ts';
import { floatBits, once, stepPass, type Pass } from '../shared/pass.ts';
import { SkyResizeParams, type AxisOverlap } from '../structs.generated.ts';

type Overlap = AxisOverlap & { index: number };

/** The most input texels under one output texel. */
function overlapCount(from: number, to: number): number {
  if (from % to === 0) return from / to;
  return to % from === 0 ? 1 : Math.ceil(from / to) + 1;
}

/** Positions are counted in 1 / (from · to) of the side, which makes them whole. Spare entries have no size. */
function overlapsOf(at: number, from: number, to: number): Overlap[] {
  const first = Math.floor((at * from) / to);
  return Array.from({ length: overlapCount(from, to) }, (_, tap) => {
    const start = Math.max((first + tap) * to, at * from);
    const length = Math.max(0, Math.min((first + tap + 1) * to, (at + 1) * from) - start);
    const half = (from * to) / 2;
    return {
      index: length > 0 ? first + tap : first,
      low: start / half - 1,
      size: length / half,
      owned: start % to === 0,
    };
  });
}

/** A zone of a sphere has the area of its height times 2π, and columns count that in halves. */
function asZone(overlap: Overlap): Overlap {
  const { low, size } = overlap;
  return {
    ...overlap,
    size: 2 * Math.PI * Math.cos((Math.PI * (low + size / 2)) / 2) * Math.sin((Math.PI * size) / 4),
  };
}

export function resizePass(step: SkyResizeStep): Pass {
  const [source] = step.inputs;
  const cube = step.surface === 'cube';
  const [width, height] = cube ? [step.width, step.width] : [step.width / 3, step.height];
  const sourceHeight = cube ? source.width : source.height;
  const counts = [overlapCount(source.width, width), overlapCount(sourceHeight, height)];
  const columns = once(() =>
    Array.from({ length: width }, (_, x) => overlapsOf(x, source.width, width)).flat(),
  );
  const rowOverlaps = (y: number): Overlap[] =>
    overlapsOf(y % height, sourceHeight, height).map((overlap) => ({
      ...(cube ? overlap : asZone(overlap)),
      index:
        Math.floor(y / height) * sourceHeight +
        (step.flipY ? sourceHeight - 1 - overlap.index : overlap.index),
    }));

  return stepPass(step, {
    kernel: { name: 'envmapResize', wgsl: ['envmapSphere', 'envmapResize'] },
    // Only a cube works out a solid angle for each overlap.
    cost: cube ? counts[0] * counts[1] : 0.5 + (counts[0] * counts[1]) / 16,
    twin: { cost: 0.2 + (counts[0] * counts[1]) / (cube ? 4 : 8) },
    band(rows, offset) {
      const down = Array.from({ length: rows.count }, (_, y) => rowOverlaps(rows.first + y)).flat();
      const { sourceRows, places } = packRows(
        down.map(({ index }) => index),
        source.height,
      );
      const params = pack(SkyResizeParams, {
        size: [width, rows.count],
        counts,
        offset,
        sourceWidth: source.width,
        cube,
        brightest: floatBits(BRIGHTEST),
        overlaps: [...columns(), ...down.map((overlap) => ({ ...overlap, index: places[overlap.index] }))],
      });
      return { sourceRows, params };
    },
  });
}
