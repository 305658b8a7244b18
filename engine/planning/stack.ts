import { refuse, TexkilnError, type Warning } from '../../core/errors.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { SourceInfo } from '../../core/source.ts';
import { imageCount } from '../../core/texture.ts';
import type { Source } from './plan.ts';

interface Stacked {
  name: string | undefined;
  info: SourceInfo;
  /** Its layers are cut from a picture, so it has no blocks of theirs. */
  uncut?: unknown;
}

/** What every layer must share. Colour tags may differ: they are not applied. */
function layoutOf({ width, height, format, bottomUp }: SourceInfo): string {
  return `${width}×${height} ${format}${bottomUp ? ', bottom row first' : ''}`;
}

function checkAlike(files: Stacked[]): void {
  const label = (file: Stacked): string => file.name ?? `input ${files.indexOf(file) + 1}`;
  const [first] = files;
  const other = files.find(({ info }) => layoutOf(info) !== layoutOf(first.info));
  if (other) {
    throw new TexkilnError(
      'bad-request',
      `layers must be alike, but ${label(first)} is ${layoutOf(first.info)} and ${label(other)} is ${layoutOf(other.info)}; convert one of them first`,
    );
  }
  const [premultiplied, straight] = [true, false].map((flag) =>
    files.find(({ info }) => info.hasAlpha && info.premultiplied === flag),
  );
  if (premultiplied && straight) {
    throw new TexkilnError(
      'bad-request',
      `${label(premultiplied)} is premultiplied and ${label(straight)} is not; convert one of them first`,
    );
  }
}

/** A texture has one set of primaries: its first layer's. */
function primariesWarnings(files: Stacked[], { role = 'color' }: Pick<InputJob, 'role'>): Warning[] {
  const all = files.map(({ info }) => (info.primaries === 'unspecified' ? 'bt709' : info.primaries));
  const other = all.findIndex((primaries) => primaries !== all[0]);
  if (other < 0 || role !== 'color') return [];
  const message = `${files[other].name ?? `input ${other + 1}`} has ${all[other]} primaries, and was taken to have the first layer's, ${all[0]}; convert the files one by one with color first`;
  return [{ code: 'primaries-ignored', message }];
}

/** All layers are turned alike. */
function checkOrientations(files: Stacked[]): void {
  const orientations = new Set(files.map(({ info }) => info.orientation));
  if (orientations.size === 1) return;
  throw new TexkilnError(
    'bad-request',
    `orient=exif cannot turn layers in different ways, and these have the EXIF orientations ${[...orientations].join(' and ')}; turn the files one by one first`,
  );
}

/** Those of ETC1S need their own file's codebooks. */
function sharedBlocks(files: Stacked[]): SourceInfo['blocks'] {
  const { blocks, supercompression } = files[0].info;
  if (supercompression === 'basis-lz' && files.length > 1) return undefined;
  return files.every(({ info, uncut }) => info.blocks === blocks && !uncut) ? blocks : undefined;
}

type StackJob = Pick<InputJob, 'cube' | 'array' | 'volume' | 'orient' | 'role'> & {
  op?: string;
  levels?: number;
};

function makesVolume(infos: SourceInfo[], { volume, cube, array }: StackJob): boolean {
  if (volume && (cube || array))
    refuse(
      `a volume cannot be ${cube ? 'a cube' : 'an array'} too; give one of volume=true and ${cube ? 'cube' : 'array'}=true`,
    );
  if (volume !== undefined || cube || array) return volume ?? false;
  const volumes = infos.some(({ depth }) => depth !== undefined);
  if (volumes && infos.length > 1)
    refuse(
      'there is a volume among several inputs; give volume=true to join their slices, or array=true to take them as layers',
    );
  return volumes;
}

/** The smaller levels of layers are not those of a volume, which also halves its depth. */
function keptLevels(infos: SourceInfo[], volume: boolean): Pick<Source, 'levelCount' | 'warnings'> {
  const levelCount = Math.min(...infos.map((info) => info.levelCount));
  const sameShape = volume ? infos.length === 1 && infos[0].layers === 1 : !infos.some(({ depth }) => depth);
  if (sameShape || levelCount === 1) return { levelCount, warnings: [] };
  const message = `the input's ${levelCount} levels do not fit ${volume ? 'this volume' : 'layers'}, so only level 0 is read; make the others again with mips`;
  return { levelCount: 1, warnings: [{ code: 'levels-ignored', message }] };
}

/** Only `pack` is asked for all the levels that its input has. */
function unevenLevelWarnings(files: Stacked[], { op, levels }: StackJob): Warning[] {
  const counts = files.map(({ info }) => info.levelCount);
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  if (op !== 'pack' || levels !== undefined || fewest === most) return [];
  const message = `the inputs have from ${fewest} to ${most} levels, so each keeps ${fewest}; give levels=${most} to make the others again`;
  return [{ code: 'levels-ignored', message }];
}

/** The files' layers or slices, in order, as one source. */
export function stack(files: Stacked[], job: StackJob, operand: number): Source {
  checkAlike(files);
  if (job.orient === 'exif') checkOrientations(files);
  const infos = files.map(({ info }) => info);
  const [first] = infos;
  const images = infos.reduce((sum, info) => sum + imageCount(info, 0), 0);
  const volume = makesVolume(infos, job);
  const layers = volume ? 1 : images;
  const { levelCount, warnings: ofLevels } = keptLevels(infos, volume);
  const cube = !volume && (job.cube ?? infos.every((info) => info.cube));
  if (cube && (layers % 6 !== 0 || first.width !== first.height)) {
    throw new TexkilnError(
      'bad-request',
      `a cube is six square faces, and the input is ${layers} of ${first.width}×${first.height}; give them in the order +X −X +Y −Y +Z −Z, or as one 6:1 or 1:6 strip or 4:3 or 3:4 cross`,
    );
  }
  return {
    ...first,
    name: files[0].name,
    layerNames: files.flatMap(({ name, info }) => Array.from({ length: imageCount(info, 0) }, () => name)),
    layerTransfers: files.length > 1 ? infos.map(({ taggedTransfer }) => taggedTransfer) : undefined,
    blocks: sharedBlocks(files),
    compressedAs: infos.find(({ blocks }) => blocks)?.blocks,
    operand,
    depth: volume ? images : undefined,
    layers,
    cube,
    array: layers > (cube ? 6 : 1) || (job.array ?? (first.array && !volume && cube === first.cube)),
    levelCount,
    hasAlpha: infos.some(({ hasAlpha }) => hasAlpha),
    grey: infos.every(({ grey }) => grey),
    premultiplied: infos.some(({ premultiplied }) => premultiplied),
    warnings: [
      ...infos.flatMap(({ warnings }) => warnings),
      ...ofLevels,
      ...(volume ? [] : unevenLevelWarnings(files, job)),
      ...primariesWarnings(files, job),
    ],
    revisions: infos.flatMap(({ revisions = [] }) => revisions),
  };
}
