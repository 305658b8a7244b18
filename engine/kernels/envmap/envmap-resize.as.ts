// A panorama or a cube at another size, by solid angle.

import { addCounts, CLAMPED, dest, params, source, word } from '../shared/memory.as';
import { AxisOverlap, SkyResizeParams } from '../structs.as.generated';
import { addLight, solidAngle, startMean, storeMean } from './envmap-sphere.as';

const SIGN: u32 = 0x80000000;
const HELD = memory.data(16, 16);

/** A copy of a colour, held between 0 and the brightest light. */
function held(options: SkyResizeParams, color: usize, counted: u32): usize {
  let outside = false;
  for (let channel: u32 = 0; channel < 3; channel++) {
    const bits = word(color, channel);
    if (bits > options.brightest && bits !== SIGN) outside = true;
    store<u32>(HELD + 4 * channel, bits >= SIGN ? 0 : min(bits, options.brightest));
  }
  if (outside && counted) addCounts(CLAMPED);
  return HELD;
}

function lightAt(options: SkyResizeParams, column: AxisOverlap, row: AxisOverlap): usize {
  const color = source + 16 * (row.index * options.sourceWidth + column.index);
  const largest = max(word(color, 0), max(word(color, 1), word(color, 2)));
  return largest > options.brightest ? held(options, color, column.owned & row.owned) : color;
}

function resizeRow(options: SkyResizeParams, y: u32): void {
  const counts = options.counts;
  const cube = <bool>options.cube;
  const firstRow = options.size.x * counts.x + y * counts.y;
  for (let x: u32 = 0; x < options.size.x; x++) {
    inline.always(startMean());
    for (let j: u32 = 0; j < counts.y; j++) {
      const row = options.overlaps[firstRow + j];
      for (let i: u32 = 0; i < counts.x; i++) {
        const column = options.overlaps[x * counts.x + i];
        const area = column.size * row.size;
        if (area === 0) continue;
        const weight = cube ? solidAngle(column.low, row.low, column.size, row.size) : area;
        inline.always(addLight(lightAt(options, column, row), weight));
      }
    }
    inline.always(storeMean(dest + options.offset + (cube ? 16 : 12) * (y * options.size.x + x), cube));
  }
}

export function envmapResize(): void {
  const options = changetype<SkyResizeParams>(params);
  for (let y: u32 = 0; y < options.size.y; y++) resizeRow(options, y);
}
