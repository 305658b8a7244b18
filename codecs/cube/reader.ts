// Colour look-up tables in Adobe's Cube format, and in DaVinci Resolve's variant of it. Red runs along x, green
// along y and blue across the slices, which is the order of the file's lines.

import type { Warning } from '../../core/errors.ts';
import type { SourceInfo } from '../../core/source.ts';
import { unstack, type Image } from '../../core/texture.ts';
import type { Reader } from '../codec.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';

const LABEL = '.cube';
/** The keywords come first. Some programs put a long comment before them. */
const HEADER_BYTES = 1 << 18;
const PIECE_BYTES = 1 << 20;
/** `0 0 0` and a line break. */
const LEAST_ENTRY_BYTES = 6;
const KEYWORD = /^(?!(nan|inf|infinity)\b)[a-z]/i;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** What each keyword about the input's range holds by default. */
const UNIT_RANGES: Record<string, number[]> = {
  DOMAIN_MIN: [0, 0, 0],
  DOMAIN_MAX: [1, 1, 1],
  LUT_1D_INPUT_RANGE: [0, 1],
  LUT_3D_INPUT_RANGE: [0, 1],
};
/** Resolve's keywords without a value. */
const VIDEO_RANGES = {
  LUT_IN_VIDEO_RANGE: ['input', 'map colours to that range before the look-up'],
  LUT_OUT_VIDEO_RANGE: ['output', 'map colours from that range after the look-up'],
};

interface Line {
  number: number;
  words: string[];
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

function headOf(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes.subarray(0, HEADER_BYTES));
}

/** The lines that hold more than a comment. The text is decoded in pieces, since a large table fits in no string. */
function* linesOf(bytes: Uint8Array): Generator<Line> {
  const decoder = new TextDecoder(encodingOf(bytes));
  let rest = '';
  for (let at = 0, number = 1; at < bytes.length; at += PIECE_BYTES) {
    const stream = at + PIECE_BYTES < bytes.length;
    const text = rest + decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream });
    const lines = text.split(/\r\n|\n|\r(?!$)/);
    rest = stream ? lines.pop()! : '';
    if (rest.length > PIECE_BYTES) throw brokenFile(LABEL, `line ${number + lines.length} has no end`);
    for (const line of lines) {
      const content = line.split('#', 1)[0].trim();
      if (content) yield { number, words: content.split(/\s+/) };
      number++;
    }
  }
}

function numbersOf({ number, words }: Line, first: number, count: number): number[] {
  const values = words.slice(first).map((word) => (NUMBER.test(word) ? Math.fround(Number(word)) : NaN));
  if (values.length === count && values.every(Number.isFinite)) return values;
  const text = JSON.stringify(words.join(' ').slice(0, 60));
  const hint = text.includes(',') ? ' with decimal points, separated by spaces' : '';
  throw brokenFile(
    LABEL,
    `line ${number} is ${text}, and should hold ${count === 1 ? 'a number' : `${count} numbers`}${hint}`,
  );
}

/** The lines before the table, by their keyword. */
function readKeywords(bytes: Uint8Array): Map<string, Line> {
  const keywords = new Map<string, Line>();
  for (const line of linesOf(bytes.subarray(0, HEADER_BYTES))) {
    const name = line.words[0].toUpperCase();
    if (!KEYWORD.test(name)) break;
    if (keywords.has(name) && name.startsWith('LUT_'))
      throw brokenFile(LABEL, `line ${line.number} gives ${name} again`);
    keywords.set(name, line);
  }
  return keywords;
}

function domainWarnings(keywords: Map<string, Line>): Warning[] {
  const others = Object.entries(UNIT_RANGES).flatMap(([name, unit]) => {
    const line = keywords.get(name);
    return line && numbersOf(line, 1, unit.length).join() !== unit.join() ? [line.words.join(' ')] : [];
  });
  const messages = Object.entries(VIDEO_RANGES)
    .filter(([name]) => keywords.has(name))
    .map(
      ([, [side, remedy]]) =>
        `the table says that its ${side} is in video range, 64 to 940 of 1023, which a texture cannot record; ${remedy}`,
    );
  if (others.length > 0)
    messages.unshift(
      `the table has ${others.join(' and ')}, which a texture cannot hold; map colours from that range to 0 to 1 before the look-up`,
    );
  return messages.map((message) => ({ code: 'domain-ignored', message }));
}

async function inspect(bytes: Uint8Array): Promise<SourceInfo> {
  const keywords = readKeywords(bytes);
  const [curves, lattice] = [keywords.get('LUT_1D_SIZE'), keywords.get('LUT_3D_SIZE')];
  if (curves && lattice)
    throw unsupportedFile(LABEL, 'has a 1D shaper before its 3D table', 'export it as a 3D table alone');
  const line = lattice ?? curves;
  if (!line) throw brokenFile(LABEL, 'its size does not come before its table');
  const [size] = numbersOf(line, 1, 1);
  const entries = lattice ? size ** 3 : size;
  if (!Number.isInteger(size) || size < 2) throw brokenFile(LABEL, `its size is ${size}`);
  if (entries * LEAST_ENTRY_BYTES > bytes.length)
    throw brokenFile(LABEL, `its ${bytes.length} bytes cannot hold the ${entries} entries of size ${size}`);
  return {
    ...plainSource('cube', { format: 'rgba32float', width: size, height: lattice ? size : 1 }),
    ...(lattice && { depth: size }),
    primaries: 'unspecified',
    warnings: domainWarnings(keywords),
  };
}

async function decode(
  bytes: Uint8Array,
  { format, width, height, depth = 1 }: SourceInfo,
): Promise<Image[][]> {
  const needed = width * height * depth;
  const values = new Float32Array(4 * needed).fill(1);
  let count = 0;
  for (const line of linesOf(bytes)) {
    if (count === 0 && KEYWORD.test(line.words[0])) continue;
    const entry = numbersOf(line, 0, 3);
    if (count < needed) values.set(entry, 4 * count);
    count++;
  }
  if (count !== needed) throw brokenFile(LABEL, `it has ${count} entries, and size ${width} needs ${needed}`);
  return [unstack({ format, width, height: height * depth, data: new Uint8Array(values.buffer) }, depth)];
}

export const cubeReader: Reader = {
  blocking: true,
  recognises: (bytes) => /^[ \t]*LUT_[13]D_SIZE\b/im.test(headOf(bytes)),
  inspect,
  decode,
};
