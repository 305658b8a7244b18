import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { outputOptions } from '../../core/operations/shared-options.ts';
import type { Step } from '../../core/steps.ts';
import type { TextureHeader } from '../../core/texture.ts';
import { noEffect, type Plan } from './plan.ts';

type OutputJob = Pick<Values<typeof outputOptions>, 'container' | 'onlyLevel' | 'zstd'>;
type Traits = Omit<TextureHeader, 'format' | 'width' | 'height' | 'levelCount'>;

/** Applies the options that choose what part of a chain is written, and how. */
export function planOutput(
  job: OutputJob,
  chain: Step[],
  traits: Traits,
): Pick<Plan, 'header' | 'levels' | 'options' | 'warnings'> {
  const { container = 'ktx2', onlyLevel } = job;
  if (onlyLevel !== undefined && onlyLevel >= chain.length) {
    throw new TexkilnError(
      'bad-option',
      `onlyLevel ${onlyLevel} is past the last level; use 0 to ${chain.length - 1}`,
    );
  }
  const warnings: Warning[] = [];
  const zstd = container === 'ktx2' ? job.zstd : undefined;
  if (zstd !== job.zstd)
    warnings.push(noEffect('zstd', `only KTX2 is supercompressed, and container is ${container}`));

  const levels = onlyLevel === undefined ? chain : [chain[onlyLevel]];
  const [{ format, width, height }] = levels;
  const { layers, cube, array, premultiplied, primaries, bottomUp } = traits;
  const header = {
    format,
    width,
    height,
    levelCount: levels.length,
    layers,
    cube,
    array,
    premultiplied,
    primaries,
    bottomUp,
  };
  return { header, levels, options: { container, onlyLevel, zstd }, warnings };
}
