import { BRIGHTEST, type SkyResizeStep } from '../../../core/steps/envmap.ts';
import { packRows } from './envmap-rows.ts';
import { floatBits, layOut, NO_TABLE, type Pass } from '../shared/pass.ts';

/** The kernel's structure of that name. Positions run from −1 to 1. */
interface Overlap {
  index: number;
  low: number;
  size: number;
  owned: boolean;
}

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
  const columns = Array.from({ length: width }, (_, x) => overlapsOf(x, source.width, width)).flat();
  const rowOverlaps = (y: number): Overlap[] =>
    overlapsOf(y % height, sourceHeight, height).map((overlap) => ({
      ...(cube ? overlap : asZone(overlap)),
      index:
        Math.floor(y / height) * sourceHeight +
        (step.flipY ? sourceHeight - 1 - overlap.index : overlap.index),
    }));

  return {
    kernel: { name: 'envmapResize', wgsl: ['envmapSphere', 'envmapResize'] },
    inputs: [source],
    outputs: [step],
    table: NO_TABLE,
    cost: counts[0] * counts[1],
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const down = Array.from({ length: rows.count }, (_, y) => rowOverlaps(rows.first + y)).flat();
      const marked = new Uint8Array(source.height);
      for (const { index } of down) marked[index] = 1;
      const { sourceRows, places } = packRows(marked);

      const header = [
        width,
        rows.count,
        ...counts,
        regions[0].offset,
        source.width,
        Number(cube),
        floatBits(BRIGHTEST),
      ];
      const params = new Uint32Array(header.length + 4 * (columns.length + down.length));
      const floats = new Float32Array(params.buffer);
      params.set(header);
      for (const [number, { index, low, size, owned }] of [...columns, ...down].entries()) {
        const at = header.length + 4 * number;
        params[at] = number < columns.length ? index : places[index];
        floats[at + 1] = low;
        floats[at + 2] = size;
        params[at + 3] = Number(owned);
      }
      return { sourceRows, regions, params };
    },
  };
}
