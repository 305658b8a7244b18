// The kernel that undoes PNG's row filters. The texels that a file was made from are the candidate for what it decodes to.

import { deflateSync } from 'node:zlib';
import { pngChunk } from '../../../codecs/png/color-chunk.ts';
import { extentOf, product, type Case } from './case.ts';
import { patternBytes } from './patterns.ts';

const LAYOUTS = [
  { format: 'r8unorm', colorType: 0, depth: 8, bytes: 1 },
  { format: 'r16unorm', colorType: 0, depth: 16, bytes: 2 },
  { format: 'rgba8unorm', colorType: 6, depth: 8, bytes: 4 },
  { format: 'rgba16unorm', colorType: 6, depth: 16, bytes: 8 },
] as const;

type Layout = (typeof LAYOUTS)[number];

/** What each filter type takes a byte to be, from those to its left, above it and above that on the left. */
const PREDICTORS: ((left: number, above: number, corner: number) => number)[] = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  (left, above, corner) => {
    const off = (byte: number): number => Math.abs(left + above - corner - byte);
    return [left, above, corner].reduce((best, next) => (off(next) < off(best) ? next : best));
  },
];

/** The rows take the filters in turn. */
function pngOf(
  { colorType, depth, bytes }: Layout,
  width: number,
  height: number,
  texels: Uint8Array,
): Uint8Array {
  const length = width * bytes;
  // PNG's 16-bit samples have their high byte first.
  const byteAt = (x: number, y: number): number =>
    x < 0 || y < 0 ? 0 : texels[y * length + (depth === 16 ? x ^ 1 : x)];
  const lines = new Uint8Array(height * (1 + length));
  for (let y = 0; y < height; y++) {
    const filter = (y + 4) % PREDICTORS.length;
    lines[y * (1 + length)] = filter;
    for (let x = 0; x < length; x++)
      lines[y * (1 + length) + 1 + x] =
        byteAt(x, y) - PREDICTORS[filter](byteAt(x - bytes, y), byteAt(x, y - 1), byteAt(x - bytes, y - 1));
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const chunks = [
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(lines)),
    pngChunk('IEND', Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

export function pngCases(): Case[] {
  return product(LAYOUTS, ['1x1', '1x128', '69x43', '600x270']).map(([layout, shape]) => {
    const { format } = layout;
    const extent = extentOf(shape);
    return {
      name: `png/${format}/${shape}`,
      quick: format === 'rgba8unorm' && shape === '69x43',
      texels: extent.width * extent.height,
      make() {
        const candidate = patternBytes(format, extent, 'bits');
        const bytes = pngOf(layout, extent.width, extent.height, candidate);
        return { job: { op: 'pack', role: 'data', format }, bytes, parts: { candidate } };
      },
    };
  });
}
