import type { SkyProjectStep } from '../../../core/steps/envmap.ts';
import { imageBytes, type Size } from '../../../core/texture.ts';
import { packRows } from '../shared/bands.ts';
import { pack } from '../shared/pack.ts';
import { noTable, stepPass, type Pass, type Rows } from '../shared/pass.ts';
import { SkyProjectParams } from '../structs.generated.ts';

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

/** The rows of a panorama that lie under some rows of a cube. */
function rowsUnder({ first, count }: Rows, side: number, height: number): number[] {
  const marked = new Uint8Array(height);
  for (let y = first; y < first + count; y++) {
    const ts = [0, 0.5, 1].map((down) => (2 * ((y % side) + down)) / side - 1);
    const angles = [0, 1].flatMap((s) => ts.map((t) => fromTopOf(Math.floor(y / side), s, t)));
    const [top, bottom] = [Math.min(...angles), Math.max(...angles)].map(
      (angle) => (angle * height) / Math.PI,
    );
    marked.fill(1, Math.max(0, Math.floor(top) - SPARE_ROWS), Math.ceil(bottom) + SPARE_ROWS);
  }
  return [...marked.keys()].filter((row) => marked[row]);
}

export function projectPass(step: SkyProjectStep): Pass {
  const [source] = step.inputs;
  const panorama = step.from === 'panorama';
  const size = { width: panorama ? source.width / 3 : source.width, height: source.height };
  const [sin, cos] = [Math.sin((step.turn * Math.PI) / 180), Math.cos((step.turn * Math.PI) / 180)];
  const firstColumn = step.mirror ? [-cos, sin] : [cos, -sin];
  const finder = panorama ? 'envmapFromPanorama' : 'envmapFromCube';
  const cellsAcross = Math.sqrt((size.width * size.height) / (step.width * step.height)) + 2;
  // A band is copied in with all of a cube, or with up to a third of a panorama, so it must be tall to repay that.
  const leastRows = Math.ceil(step.height / (panorama ? 48 : 12));
  return stepPass(step, {
    kernel: {
      name: finder,
      wgsl: ['envmapSphere', 'envmapOverlap', 'envmapProject', finder],
      prelude: `const OCTAHEDRAL = ${step.onto === 'octahedron'};`,
    },
    cost: 3 * cellsAcross ** 2,
    // Each of the six faces lies over up to half of a panorama's rows.
    rereads: panorama ? 3 : 1,
    twin: {
      cost: (panorama ? 1.2 : 2) * cellsAcross ** 2,
      rereads: 0,
      rowAlignment: leastRows,
      bandBytes: imageBytes(source) / (panorama ? 3 : 1) + imageBytes({ ...step, height: leastRows }),
    },
    table: () => (panorama ? circlesOf(step, size) : noTable()),
    band(rows, offset) {
      const read = panorama ? rowsUnder(rows, step.width, size.height) : Array(size.height).keys();
      const { sourceRows, places } = packRows(read, size.height);
      const params = pack(SkyProjectParams, {
        turn: [firstColumn, [sin, cos]],
        sourceSize: [size.width, size.height],
        side: step.width,
        firstRow: rows.first,
        rows: rows.count,
        offset,
        octahedral: step.onto === 'octahedron',
        rowPlaces: places,
      });
      return { sourceRows, params };
    },
  });
}
