import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Source } from './plan.ts';

interface Stacked {
  name: string | undefined;
  info: SourceInfo;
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

function lossyFormatOf({ blocks, storedFormat }: SourceInfo): string | undefined {
  return storedFormat === 'etc1s' ? storedFormat : blocks;
}

/** The files' layers, in order, as one source. */
export function stack(
  files: Stacked[],
  job: Pick<InputJob, 'cube' | 'array' | 'orient' | 'role'>,
  operand: number,
): Source {
  checkAlike(files);
  if (job.orient === 'exif') checkOrientations(files);
  const infos = files.map(({ info }) => info);
  const [first] = infos;
  const layers = infos.reduce((sum, info) => sum + info.layers, 0);
  const cube = job.cube ?? infos.every((info) => info.cube);
  if (cube && (layers % 6 !== 0 || first.width !== first.height)) {
    throw new TexkilnError(
      'bad-request',
      `a cube is six square faces, and the input is ${layers} of ${first.width}×${first.height}; give them in the order +X −X +Y −Y +Z −Z`,
    );
  }
  return {
    ...first,
    name: files[0].name,
    layerNames: files.flatMap(({ name, info }) => Array.from({ length: info.layers }, () => name)),
    layerTransfers: files.length > 1 ? infos.map(({ taggedTransfer }) => taggedTransfer) : undefined,
    blocks: infos.every(({ blocks }) => blocks === first.blocks) ? first.blocks : undefined,
    compressedAs: infos.map(lossyFormatOf).find(Boolean),
    operand,
    layers,
    cube,
    array: layers > (cube ? 6 : 1) || (job.array ?? (first.array && cube === first.cube)),
    levelCount: Math.min(...infos.map(({ levelCount }) => levelCount)),
    hasAlpha: infos.some(({ hasAlpha }) => hasAlpha),
    premultiplied: infos.some(({ premultiplied }) => premultiplied),
    warnings: [...infos.flatMap(({ warnings }) => warnings), ...primariesWarnings(files, job)],
    revisions: infos.flatMap(({ revisions = [] }) => revisions),
  };
}
