import type { SkyProjectStep } from '../../../core/steps/envmap.ts';
import type { Size } from '../../../core/texture.ts';
import { packRows } from './envmap-rows.ts';
import { floatBits, layOut, NO_TABLE, type Pass, type Rows } from '../shared/pass.ts';

/** Cutting a cell to a texel costs about as much as this many plain reads. */
const TAPS_PER_CELL = 8;

/** Covers the kernel's wider search, and the bulge of a cell's edges. */
const SPARE_ROWS = 2;

function circlesOf({ mirror, turn }: SkyProjectStep, { width, height }: Size): Uint32Array {
  const circles = new Float32Array(2 * (width + height + 2));
  for (let x = 0; x <= width; x++) {
    const longitude = Math.PI * (turn / 180 + (mirror ? -1 : 1) * ((2 * (x % width)) / width - 1));
    circles.set([Math.sin(longitude), Math.cos(longitude)], 2 * x);
  }
  for (let y = 0; y <= height; y++) {
    const fromTop = (Math.PI * y) / height;
    circles.set([Math.sin(fromTop), Math.cos(fromTop)], 2 * (width + 1 + y));
  }
  return new Uint32Array(circles.buffer);
}

/** The angle from the top of a point of a face. */
function fromTopOf(face: number, s: number, t: number): number {
  if (face === 2 || face === 3) return Math.atan2(Math.hypot(s, t), face === 2 ? 1 : -1);
  return Math.atan2(Math.hypot(s, 1), -t);
}

/** Marks the rows of a panorama that lie under some rows of a cube. */
function rowsUnder({ first, count }: Rows, side: number, height: number): Uint8Array {
  const marked = new Uint8Array(height);
  for (let y = first; y < first + count; y++) {
    const ts = [0, 0.5, 1].map((down) => (2 * ((y % side) + down)) / side - 1);
    const angles = [0, 1].flatMap((s) => ts.map((t) => fromTopOf(Math.floor(y / side), s, t)));
    const [top, bottom] = [Math.min(...angles), Math.max(...angles)].map(
      (angle) => (angle * height) / Math.PI,
    );
    marked.fill(1, Math.max(0, Math.floor(top) - SPARE_ROWS), Math.ceil(bottom) + SPARE_ROWS);
  }
  return marked;
}

export function projectPass(step: SkyProjectStep): Pass {
  const [source] = step.inputs;
  const panorama = step.from === 'panorama';
  const size = { width: panorama ? source.width / 3 : source.width, height: source.height };
  const [sin, cos] = [Math.sin((step.turn * Math.PI) / 180), Math.cos((step.turn * Math.PI) / 180)];
  const turn = step.mirror ? [-cos, sin, sin, cos] : [cos, -sin, sin, cos];
  const finder = panorama ? 'envmapFromPanorama' : 'envmapFromCube';
  const cellsAcross = Math.sqrt((size.width * size.height) / (step.width * step.height)) + 2;
  return {
    kernel: {
      name: finder,
      wgsl: ['envmapSphere', 'envmapOverlap', 'envmapProject', finder],
      prelude: `const OCTAHEDRAL = ${step.onto === 'octahedron'};`,
    },
    inputs: [source],
    outputs: [step],
    table: panorama ? circlesOf(step, size) : NO_TABLE,
    cost: TAPS_PER_CELL * cellsAcross ** 2,
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const { sourceRows, places } = packRows(
        panorama ? rowsUnder(rows, step.width, size.height) : new Uint8Array(size.height).fill(1),
      );
      const header = [
        ...turn.map(floatBits),
        size.width,
        size.height,
        step.width,
        rows.first,
        rows.count,
        regions[0].offset,
      ];
      return { sourceRows, regions, params: Uint32Array.from([...header, ...places]) };
    },
  };
}
