// The search for one part of each block of a strip, in the order of the file. A block may stay as it is, or become
//
// - a copy of an earlier block;
// - an earlier block's line, with the indices that suit its own texels;
// - its own line or an earlier one, with an earlier block's indices.
//
// The one with the least cost wins. That is its decoded error, plus λ times the bits that a compressor would spend on it.

import type { RdoStep } from '../../../core/steps/blocks.ts';
import { MOST_INDICES, ROW, type IndexLayout } from './index-layout.ts';
import { LIMITS, type Limits } from './limits.ts';
import { estimatedError, lineOf, type Line } from './line.ts';
import type { Part } from './parts.ts';
import type { Target } from './target.ts';

/** Rewrites a UASTC block's hints for what it decodes to. Changing a byte of them must save `price` of a transcode's error. */
export type RenewHints = (block: DataView, decoded: Int32Array, price: number) => void;

/** Each `at` is the byte at which the last block that has these starts. */
interface Indices {
  at: number;
  values: Uint8Array;
}

interface Block {
  at: number;
  /** Where its codes start in `#decoded`, and their sums by channel. */
  first: number;
  r: number;
  g: number;
  b: number;
  a: number;
}

/** What a choice takes from earlier blocks. */
interface Sources {
  block?: Block;
  line?: Line;
  indices?: Indices;
}

/** zstd's usual levels find no shorter match, unless it is at the distance of the last one. */
const LEAST_MATCH = 5;
const LEAST_REPEATED_MATCH = 4;
/** What a match takes beside the bits of its distance. */
const MATCH_BITS = 9;
/** Of a line's match, about this many bits go to UASTC's hints. */
const HINT_BITS = 8;
/** Times λ: what a byte of those hints is worth in the error of ETC1, which fewer GPUs show. */
const HINT_PRICE = 12;

/** Puts the item first, and drops the one that has been unused for longest. */
function markUsed<Item>(items: Item[], item: Item, most: number): void {
  const place = items.indexOf(item);
  if (place >= 0) items.splice(place, 1);
  else if (items.length === most) items.pop();
  items.unshift(item);
}

function copy(from: DataView, first: number, to: DataView, at: number, bytes: number): void {
  for (let byte = 0; byte < bytes; byte += 4) to.setInt32(at + byte, from.getInt32(first + byte));
}

export class Search {
  readonly #file: DataView;
  readonly #part: Part;
  readonly #target: Target;
  readonly #limits: Limits;
  readonly #renewHints: RenewHints | undefined;

  readonly #blocks: Block[] = [];
  readonly #lines: Line[] = [];
  readonly #indices = new Map<IndexLayout, Indices[]>();
  /** The codes of each block that is no copy. */
  readonly #decoded: Int32Array;
  #decodedLength = 0;
  #lastDistance = 0;

  #at = 0;
  #lambda = 0;
  #cost = 0;
  #sources: Sources = {};
  readonly #best = new DataView(new ArrayBuffer(16));
  readonly #trial = new DataView(new ArrayBuffer(16));
  readonly #codes: Int32Array;
  readonly #values = new Uint8Array(MOST_INDICES);
  readonly #errors = new Float64Array(ROW * MOST_INDICES);
  /** The least of each row of `#errors`. */
  readonly #leasts = new Float64Array(MOST_INDICES);

  constructor(
    step: RdoStep,
    file: DataView,
    part: Part,
    target: Target,
    count: number,
    renewHints?: RenewHints,
  ) {
    [this.#file, this.#part, this.#target] = [file, part, target];
    [this.#limits, this.#renewHints] = [LIMITS[step.effort], renewHints];
    this.#codes = new Int32Array(target.codes.length);
    this.#decoded = new Int32Array(count * target.codes.length);
  }

  /** Replaces the part at this byte with the best choice for the target as it is loaded. */
  optimize(at: number, lambda: number): void {
    const [file, part] = [this.#file, this.#part];
    [this.#at, this.#lambda, this.#sources] = [at, lambda, {}];
    copy(file, at, this.#best, 0, part.bytes);
    part.decode(file, at, this.#codes);
    this.#cost = this.#target.errorOf(this.#codes) + lambda * 8 * part.bytes;

    const own = this.#ownLine();
    if (this.#target.variance > 0) {
      this.#tryBlocks();
      const earlier = this.#tryLines();
      if (earlier) this.#tryIndices(earlier);
      if (own) this.#tryIndices(own);
    }
    this.#keepBest(own);
  }

  #ownLine(): Line | undefined {
    const layout = this.#part.layoutAt(this.#file, this.#at);
    if (!layout) return undefined;
    copy(this.#file, this.#at, this.#trial, 0, this.#part.bytes);
    return lineOf(this.#at, layout, layout.paletteOf(this.#trial, this.#part.decode));
  }

  /** The bits that a match of so many bytes saves, with the block that starts at `from`. */
  #saving(bytes: number, from: number): number {
    const distance = this.#at - from;
    const repeats = distance === this.#lastDistance;
    if (distance === 0 || bytes < (repeats ? LEAST_REPEATED_MATCH : LEAST_MATCH)) return 0;
    return 8 * bytes - MATCH_BITS - (repeats ? 0 : 31 - Math.clz32(distance));
  }

  #lineSaving({ at, layout }: Line): number {
    return Math.max(this.#saving(layout.lineBytes, at) - (this.#renewHints ? HINT_BITS : 0), 0);
  }

  /** The largest error with which a choice that saves these bits would be the best so far. */
  #allowance(saving: number): number {
    return this.#cost - this.#lambda * (8 * this.#part.bytes - saving);
  }

  #tryBlocks(): void {
    const [target, { bytes }] = [this.#target, this.#part];
    const { area, sums } = target;
    const [red, green, blue, alpha] = [sums[0], sums[1], sums[2], sums[3]];
    const farthest = area * this.#allowance(8 * bytes - MATCH_BITS);
    for (const block of this.#blocks) {
      const r = block.r - red;
      const g = block.g - green;
      const b = block.b - blue;
      const a = block.a - alpha;
      // The difference of the means alone rules most blocks out.
      if (r * r + g * g + b * b + a * a >= farthest) continue;
      const most = this.#allowance(this.#saving(bytes, block.at));
      const error = target.errorOf(this.#decoded, block.first, most);
      if (error >= most || !target.keepsAlpha(this.#decoded, block.first)) continue;
      this.#cost -= most - error;
      this.#sources = { block };
      copy(this.#file, block.at, this.#best, 0, bytes);
    }
  }

  #rankedLines(): Line[] {
    const [{ area }, bits] = [this.#target, 8 * this.#part.bytes];
    const ranked: { line: Line; cost: number }[] = [];
    // Even a block of two matches saves no more than this.
    let most = this.#allowance(bits - 3 * MATCH_BITS);
    for (const line of this.#lines) {
      const error = area * estimatedError(line, this.#target, most / area);
      if (error >= most) continue;
      const cost = error - this.#lambda * this.#lineSaving(line);
      let place = ranked.length;
      while (place > 0 && ranked[place - 1].cost > cost) place--;
      if (place === this.#limits.fitted) continue;
      ranked.splice(place, 0, { line, cost });
      if (ranked.length <= this.#limits.fitted) continue;
      ranked.pop();
      // A line seldom saves more than half of the bits.
      most = Math.min(most, ranked[ranked.length - 1].cost + (this.#lambda * bits) / 2);
    }
    return ranked.map(({ line }) => line);
  }

  /** Fills `#errors`, and `#values` with the best indices. Returns their error. */
  #fit({ layout, palette }: Line): number {
    const errors = this.#errors;
    layout.tabulate(palette, this.#target.codes, errors);
    let sum = 0;
    for (let index = 0, row = 0; index < layout.levels.length; index++, row += ROW) {
      let best = row;
      for (let at = row + 1; at < row + layout.levels[index]; at++) if (errors[at] < errors[best]) best = at;
      this.#values[index] = best - row;
      this.#leasts[index] = errors[best];
      sum += errors[best];
    }
    return sum;
  }

  /** Returns the line that did best, whether or not that was good enough. */
  #tryLines(): Line | undefined {
    let [best, least]: [Line | undefined, number] = [undefined, Infinity];
    for (const line of this.#rankedLines()) {
      const [error, saving] = [this.#fit(line), this.#lineSaving(line)];
      if (error < this.#allowance(saving)) this.#try(line, this.#values);
      if (error - this.#lambda * saving < least) [best, least] = [line, error - this.#lambda * saving];
    }
    return best;
  }

  #tryIndices(line: Line): void {
    const { levels, indexBytes } = line.layout;
    const [errors, leasts, lineSaving] = [this.#errors, this.#leasts, this.#lineSaving(line)];
    const least = this.#fit(line);
    const room = this.#allowance(lineSaving + 8 * indexBytes - MATCH_BITS) - least;
    if (indexBytes < LEAST_REPEATED_MATCH || room <= 0) return;
    for (const indices of this.#indices.get(line.layout) ?? []) {
      const { at, values } = indices;
      let more = 0;
      for (let index = 0; index < levels.length && more < room; index++)
        more += errors[ROW * index + values[index]] - leasts[index];
      if (more >= room) continue;
      const saving = this.#saving(indexBytes, at);
      if (saving > 0 && least + more < this.#allowance(lineSaving + saving)) this.#try(line, values, indices);
    }
  }

  /** Puts a block together, and judges it by what it decodes to. */
  #try(line: Line, values: Uint8Array, indices?: Indices): void {
    const [trial, { bytes, decode }, { layout }] = [this.#trial, this.#part, line];
    copy(this.#file, line.at, trial, 0, bytes);
    layout.write(trial, values);
    decode(trial, 0, this.#codes);
    const saving = this.#lineSaving(line) + (indices ? this.#saving(layout.indexBytes, indices.at) : 0);
    const gain = this.#allowance(saving) - this.#target.errorOf(this.#codes);
    if (saving === 0 || gain <= 0 || !this.#target.keepsAlpha(this.#codes)) return;
    this.#cost -= gain;
    this.#sources = { line, indices };
    copy(trial, 0, this.#best, 0, bytes);
  }

  #keepBest(own: Line | undefined): void {
    const [at, best, codes, { window }] = [this.#at, this.#best, this.#codes, this.#limits];
    const { block, line = own, indices } = this.#sources;
    const source = block ?? indices ?? line;
    if (source && source.at < at) this.#lastDistance = at - source.at;
    this.#part.decode(best, 0, codes);
    if (this.#sources.line) this.#renewHints?.(best, codes, line === own ? 0 : HINT_PRICE * this.#lambda);
    copy(best, 0, this.#file, at, this.#part.bytes);

    markUsed(this.#blocks, Object.assign(block ?? this.#newBlock(), { at }), window);
    if (block || !line) return;
    if (line.layout.lineBytes >= LEAST_REPEATED_MATCH)
      markUsed(this.#lines, Object.assign(line, { at }), window);
    if (!this.#indices.has(line.layout)) this.#indices.set(line.layout, []);
    markUsed(
      this.#indices.get(line.layout)!,
      Object.assign(indices ?? this.#newIndices(line), { at }),
      window,
    );
  }

  #newBlock(): Block {
    const [codes, first] = [this.#codes, this.#decodedLength];
    const block = { at: this.#at, first, r: 0, g: 0, b: 0, a: 0 };
    for (let at = 0; at < codes.length; at += 4) {
      block.r += codes[at];
      block.g += codes[at + 1];
      block.b += codes[at + 2];
      block.a += codes[at + 3];
    }
    this.#decoded.set(codes, first);
    this.#decodedLength += codes.length;
    return block;
  }

  #newIndices({ layout }: Line): Indices {
    const values = new Uint8Array(layout.levels.length);
    layout.read(this.#file, this.#at, values);
    return { at: this.#at, values };
  }
}
