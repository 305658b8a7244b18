import { brokenFile } from '../refusals.ts';
import { LABEL, type RadianceHeader } from './header.ts';

/** Scanlines of other lengths are never run-length coded by component. */
const SHORTEST_CODED = 8;
const LONGEST_CODED = 0x7fff;

/** Reads a scanline at `offset` into `line`, and returns the offset after it. */
type ScanlineReader = (bytes: Uint8Array, offset: number, line: Uint8Array) => number;

function cutShort(): Error {
  return brokenFile(LABEL, 'it ends before its last scanline');
}

/** The newer coding: runs and literals of each of the four components in turn. */
const readByComponent: ScanlineReader = (bytes, offset, line) => {
  if (4 * ((bytes[offset + 2] << 8) | bytes[offset + 3]) !== line.length) {
    throw brokenFile(LABEL, 'a scanline is not as long as its header says');
  }
  let from = offset + 4;
  for (let component = 0; component < 4; component++) {
    for (let to = component; to < line.length;) {
      if (from >= bytes.length) throw cutShort();
      const code = bytes[from++];
      const run = code > 128;
      const end = to + 4 * (run ? code - 128 : code);
      if (end > line.length + component) throw brokenFile(LABEL, 'a run reaches past its scanline');
      if (run) for (const value = bytes[from++]; to < end; to += 4) line[to] = value;
      else for (; to < end; to += 4) line[to] = bytes[from++];
    }
  }
  return from;
};

/** Flat texels. In the older coding, (1, 1, 1, n) repeats the texel before it, and each further one counts 256 times more. */
const readByTexel: ScanlineReader = (bytes, offset, line) => {
  const texels = new Uint32Array(line.buffer);
  let from = offset;
  for (let x = 0, scale = 1; x < texels.length; from += 4) {
    if (from + 4 > bytes.length) throw cutShort();
    if (bytes[from] === 1 && bytes[from + 1] === 1 && bytes[from + 2] === 1) {
      const end = x + bytes[from + 3] * scale;
      if (!(end <= texels.length)) throw brokenFile(LABEL, 'a run reaches past its scanline');
      // At the start of a scanline, `line` still holds the one before.
      texels.fill(texels.at(x - 1) ?? 0, x, end);
      x = end;
      scale *= 256;
    } else {
      texels[x++] = bytes[from] | (bytes[from + 1] << 8) | (bytes[from + 2] << 16) | (bytes[from + 3] << 24);
      scale = 1;
    }
  }
  return from;
};

/** Each scanline in stored order, four bytes a texel. All are given in the same array. */
export function* scanlines(
  bytes: Uint8Array,
  { major, minor, dataOffset }: RadianceHeader,
): Generator<Uint8Array> {
  const line = new Uint8Array(4 * minor.count);
  const mayBeCoded = minor.count >= SHORTEST_CODED && minor.count <= LONGEST_CODED;
  for (let index = 0, offset = dataOffset; index < major.count; index++) {
    const coded = mayBeCoded && bytes[offset] === 2 && bytes[offset + 1] === 2 && bytes[offset + 2] < 128;
    offset = (coded ? readByComponent : readByTexel)(bytes, offset, line);
    if (offset > bytes.length) throw cutShort();
    yield line;
  }
}
