// The npm decoders lose 32-bit integers, misread mixed and multilayer DWA, and inflate without a bound, so this is our own.

import { isDeepStrictEqual } from 'node:util';
import { refuse, type Warning } from '../../core/errors.ts';
import { plainFormat, type FormatName } from '../../core/formats.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import type { SourceInfo } from '../../core/source.ts';
import { fullChainLength, type Image } from '../../core/texture.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { hasSignature } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { unsupportedFile, withinFile } from '../refusals.ts';
import { allChannels, chooseChannels, listNames, suffixOf, type NamedChannel } from './channel-choice.ts';
import { chunkSize, compressionOf } from './chunks.ts';
import { colorTags } from './color-tags.ts';
import { blockBytes } from './compression/block.ts';
import { layerIsDisputed } from './dwa-layer-order.ts';
import { LABEL, MAGIC, readHeader, type ExrHeader, type Part, type Window } from './header.ts';

/** Channels that are not chosen are inflated too. Past this many times the file's size, they count against the limit. */
const USUAL_EXPANSION = 100;

interface Choice {
  header: ExrHeader;
  chosen: NamedChannel[];
  /** Channels that were left out without the caller's asking. */
  ignored: NamedChannel[];
}

function checkPart(part: Part, fileBytes: number, limits: Limits): void {
  const { channels, dataWindow } = part;
  if (part.deep) throw unsupportedFile(LABEL, 'holds deep data', 'flatten it first');
  if (channels.some(({ subsampled }) => subsampled)) {
    throw unsupportedFile(LABEL, 'has subsampled channels, such as chroma', 'save it as RGB');
  }
  compressionOf(part);
  checkLimit(limits, 'maxSize', 'width', dataWindow.width);
  checkLimit(limits, 'maxSize', 'height', dataWindow.height);
  const total = blockBytes({ ...dataWindow, channels });
  const held = total > USUAL_EXPANSION * fileBytes ? total : blockBytes({ ...chunkSize(part), channels });
  checkLimit(limits, 'maxDecodedBytes', 'inflated byte count', held);
}

function choose(bytes: Uint8Array, { channels: names, limits }: ReadOptions): Choice {
  const header = withinFile(LABEL, () => readHeader(bytes));
  const channels = allChannels(header.parts);
  const chosen = chooseChannels(channels, names);
  for (const { part } of chosen) checkPart(part, bytes.length, limits);
  if (chosen.some(({ part }) => !isDeepStrictEqual(part.dataWindow, chosen[0].part.dataWindow))) {
    refuse(`the channels ${listNames(chosen)} have different data windows; choose those of one part`);
  }
  return {
    header,
    chosen,
    ignored: names?.length ? [] : channels.filter((named) => !chosen.includes(named)),
  };
}

function formatOf(chosen: NamedChannel[]): FormatName {
  const all = (type: string): boolean => chosen.every(({ channel }) => channel.type === type);
  return plainFormat(all('uint') ? 'uint' : 'float', all('half') ? 16 : 32, chosen.length).name;
}

/** Whether the part's levels have the sizes of a texture's. */
function hasMipChain({ tiling, dataWindow: { width, height } }: Part): boolean {
  const powersOfTwo = [width, height].every((side) => (side & (side - 1)) === 0);
  return tiling?.levels === 'mipmap' && (!tiling.roundUp || powersOfTwo);
}

function describeWindow({ x, y, width, height }: Window): string {
  return `${width}x${height} at ${x},${y}`;
}

function warningsFor({ chosen, ignored }: Choice, { format, levelCount }: SourceInfo): Warning[] {
  const [{ part }] = chosen;
  const warnings: Warning[] = [];
  const warn = (code: string, message: string): number => warnings.push({ code, message });
  if (ignored.length > 0) {
    warn('channels-ignored', `the file also has ${listNames(ignored)}; set channels to read others`);
  }
  if (!isDeepStrictEqual(part.dataWindow, part.displayWindow)) {
    warn(
      'window-ignored',
      `the file's display window is ${describeWindow(part.displayWindow)}; its data window, ${describeWindow(part.dataWindow)}, is read`,
    );
  }
  if (levelCount === 1 && part.tiling && part.tiling.levels !== 'one' && !hasMipChain(part)) {
    warn(
      'levels-ignored',
      "the file's smaller levels do not have the sizes of a mip chain; only the first is read",
    );
  }
  if (format.endsWith('float') && chosen.some(({ channel }) => channel.type === 'uint')) {
    warn(
      'integers-converted',
      'integer channels were read as float32 beside float ones, which rounds values over 16777216; choose them alone to keep them',
    );
  }
  if (chosen.some((named) => layerIsDisputed(named))) {
    warn(
      'layers-uncertain',
      "versions of OpenEXR order this file's DWA layers differently, so an older one may have put another layer's colour here; save it with ZIP or PIZ to be sure",
    );
  }
  return warnings;
}

function describe(choice: Choice, options: ReadOptions): SourceInfo {
  const { header, chosen } = choice;
  const [{ part }] = chosen;
  const hasAlpha = chosen.length === 4;
  const format = formatOf(chosen);
  const info: SourceInfo = {
    ...plainSource('exr', { ...part.dataWindow, format }),
    levelCount: chosen.every((named) => hasMipChain(named.part)) ? fullChainLength(part.dataWindow) : 1,
    hasAlpha,
    premultiplied: hasAlpha && format.endsWith('float') && /^a(lpha)?$/i.test(suffixOf(chosen[3].fullName)),
    taggedTransfer: 'linear',
    ...(part.cubeMap && { openExrCube: true }),
    ...colorTags(header.parts[0], chosen, options),
  };
  return { ...info, warnings: [...info.warnings, ...warningsFor(choice, info)] };
}

export const exrReader: Reader = {
  blocking: true,
  recognises: (bytes) => hasSignature(bytes, MAGIC),
  inspect: async (bytes, options) => describe(choose(bytes, options), options),
  async decode(bytes: Uint8Array, info: SourceInfo, options: ReadOptions): Promise<Image[][]> {
    const { decodeChannels } = await import('./decode.ts');
    const { header, chosen } = choose(bytes, options);
    return decodeChannels(bytes, header, chosen, info);
  },
};
