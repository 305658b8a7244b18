// The options that choose what part of a chain is written, and in what file.

import {
  containerNames,
  containerOf,
  CONTAINERS,
  DEFAULT_CONTAINER,
  holdsFormat,
  type Container,
  type ContainerName,
} from '../../core/containers.ts';
import { refuse, type Warning } from '../../core/errors.ts';
import { FORMATS, isFloat, plainFormat, type Format, type FormatName } from '../../core/formats.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { outputOptions, Role } from '../../core/operations/shared-options.ts';
import type { Step } from '../../core/steps/step.ts';
import { imageCount, type TextureHeader } from '../../core/texture.ts';
import { unused, type Plan } from './plan.ts';

export type OutputJob = Pick<
  Values<typeof outputOptions>,
  'container' | 'onlyLevel' | 'onlyLayer' | 'zstd'
> & {
  format?: FormatName;
};
type Traits = Omit<TextureHeader, 'format' | 'width' | 'height' | 'levelCount'>;
type Color = Pick<TextureHeader, 'primaries' | 'space'>;
type OutputPlan = Required<Pick<Plan, 'header' | 'levels' | 'runs' | 'options' | 'warnings'>>;

/** The format that the job asks for, else `preferred`, or the nearest one that the container holds. */
export function outputFormat(job: OutputJob, preferred: Format, role: Role): Format {
  if (job.format) return FORMATS[job.format];
  const container = containerOf(job);
  if (holdsFormat(container, preferred.name)) return preferred;
  const { channels } = preferred;
  const codes = role === 'color' ? FORMATS['rgba8unorm-srgb'] : plainFormat('unorm', 16, channels);
  const floats = plainFormat('float', isFloat(preferred) || role === 'color' ? 16 : 32, channels);
  const nearest = container.fallback === 'float' ? floats : codes;
  return holdsFormat(container, nearest.name) ? nearest : FORMATS[container.formats![0]];
}

function checkContainer(name: ContainerName, { format }: Step, layers: number): void {
  const container = CONTAINERS[name];
  const holdsAll = (other: Container): boolean => !other.formats && other.layers === 'any';
  const remedy = `use ${containerNames(holdsAll).join(' or ')}`;
  if (!holdsFormat(container, format))
    refuse(`container=${name} cannot hold ${format}; ${remedy}, or one of ${container.formats!.join(', ')}`);
  if (layers > 1 && container.layers === 'one')
    refuse(
      `container=${name} holds one layer, and the result has ${layers}; ${remedy}, or choose one with onlyLayer`,
    );
}

export function planOutput(
  job: OutputJob,
  chain: Step[],
  traits: Traits,
  color: Color = { primaries: traits.primaries },
): OutputPlan {
  const { container = DEFAULT_CONTAINER } = job;
  let { onlyLevel } = job;
  if (onlyLevel !== undefined && onlyLevel >= chain.length)
    refuse(`onlyLevel ${onlyLevel} is past the last level; use 0 to ${chain.length - 1}`);
  const oneLayer = job.onlyLayer !== undefined;
  checkContainer(container, chain[0], oneLayer ? 1 : imageCount(traits, onlyLevel ?? 0));
  const { zstd, levels: levelsHeld } = CONTAINERS[container];
  const warnings: Warning[] = zstd ? [] : unused(job, ['zstd'], 'only KTX2 is supercompressed');
  // Slices of different levels are no chain.
  const isSlice = oneLayer && traits.depth !== undefined;
  if ((levelsHeld === 'one' || isSlice) && onlyLevel === undefined && chain.length > 1) {
    onlyLevel = 0;
    warnings.push({
      code: 'one-level',
      message: `${isSlice ? 'a slice of a volume' : `container=${container}`} holds one level, so this is level 0; choose it with onlyLevel`,
    });
  }

  const levels = onlyLevel === undefined ? chain : [chain[onlyLevel]];
  const [{ format, width }] = levels;
  const depth = traits.depth && imageCount(traits, onlyLevel ?? 0);
  const height = levels[0].height / (depth ?? 1);
  const { layers, cube, array, premultiplied, bottomUp } = traits;
  const { primaries, space } = color;
  if (cube && width !== height)
    refuse(`a cube's faces are square, and these would be ${width}×${height}; give size=${width}x${width}`);
  const header = {
    format,
    width,
    height,
    ...(depth && { depth }),
    levelCount: levels.length,
    layers,
    cube,
    array,
    premultiplied,
    primaries,
    bottomUp,
    space,
  };
  const options = { container, onlyLevel, zstd: zstd ? job.zstd : undefined };
  return { header, levels, runs: layers, options, warnings };
}
