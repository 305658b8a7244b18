// The options that choose what part of a chain is written, and in what file.

import { EXR_FORMATS, PNG_FORMATS } from '../../codecs/container-formats.ts';
import { TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf, type ColorSpace } from '../../core/color/space.ts';
import { refuse, type Warning } from '../../core/errors.ts';
import { FORMATS, isFloat, plainFormat, type Format, type FormatName } from '../../core/formats.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { outputOptions, Role } from '../../core/operations/shared-options.ts';
import type { Step } from '../../core/steps/step.ts';
import type { Primaries, TextureHeader } from '../../core/texture.ts';
import { unused, type Plan } from './plan.ts';

export type OutputJob = Pick<Values<typeof outputOptions>, 'container' | 'onlyLevel' | 'zstd'> & {
  format?: FormatName;
};
type Traits = Omit<TextureHeader, 'format' | 'width' | 'height' | 'levelCount'>;
type Color = Pick<TextureHeader, 'primaries' | 'space'>;
type OutputPlan = Required<Pick<Plan, 'header' | 'levels' | 'runs' | 'options' | 'warnings'>>;

const PICTURE_FORMATS = { png: PNG_FORMATS, exr: EXR_FORMATS };

/** The format that the job asks for, else `preferred`, or the nearest one that the container holds. */
export function outputFormat({ format, container }: OutputJob, preferred: Format, role: Role): Format {
  if (format) return FORMATS[format];
  if ((container !== 'png' && container !== 'exr') || PICTURE_FORMATS[container].includes(preferred.name))
    return preferred;
  if (container === 'png')
    return role === 'color' ? FORMATS['rgba8unorm-srgb'] : plainFormat('unorm', 16, preferred.channels);
  return plainFormat('float', isFloat(preferred) || role === 'color' ? 16 : 32, preferred.channels);
}

function checkPicture(container: 'png' | 'exr', { format }: Step, { layers }: Traits): void {
  if (!PICTURE_FORMATS[container].includes(format)) {
    const formats = PICTURE_FORMATS[container].join(', ');
    refuse(`container=${container} cannot hold ${format}; use ktx2 or raw, or one of ${formats}`);
  }
  if (layers > 1)
    refuse(`container=${container} holds one layer, and the result has ${layers}; use ktx2 or raw`);
}

/** A PNG without a tag is read as sRGB, so any other colour needs one. */
function pngSpace(format: FormatName, primaries: Primaries): ColorSpace | undefined {
  const srgb = FORMATS[format].encoding === 'srgb';
  if (primaries === 'unspecified' || (primaries === 'bt709' && srgb)) return undefined;
  return spaceOf(CHROMATICITIES[primaries], srgb ? TRANSFERS.srgb : TRANSFERS.linear);
}

export function planOutput(
  job: OutputJob,
  chain: Step[],
  traits: Traits,
  color: Color = { primaries: traits.primaries },
): OutputPlan {
  const { container = 'ktx2' } = job;
  let { onlyLevel } = job;
  if (onlyLevel !== undefined && onlyLevel >= chain.length)
    refuse(`onlyLevel ${onlyLevel} is past the last level; use 0 to ${chain.length - 1}`);
  const warnings: Warning[] =
    container === 'ktx2' ? [] : unused(job, ['zstd'], 'only KTX2 is supercompressed');
  if (container === 'png' || container === 'exr') {
    checkPicture(container, chain[0], traits);
    if (onlyLevel === undefined && chain.length > 1) {
      onlyLevel = 0;
      warnings.push({
        code: 'one-level',
        message: `container=${container} holds one level, so this is level 0; choose it with onlyLevel`,
      });
    }
  }

  const levels = onlyLevel === undefined ? chain : [chain[onlyLevel]];
  const [{ format, width, height }] = levels;
  const { layers, cube, array, premultiplied, bottomUp } = traits;
  const { primaries, space } = color;
  if (cube && width !== height)
    refuse(`a cube's faces are square, and these would be ${width}×${height}; give size=${width}x${width}`);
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
    space: space ?? (container === 'png' ? pngSpace(format, primaries) : undefined),
  };
  const options = { container, onlyLevel, zstd: container === 'ktx2' ? job.zstd : undefined };
  return { header, levels, runs: layers, options, warnings };
}
