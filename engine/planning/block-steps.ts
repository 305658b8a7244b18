// The steps that compress a plan's levels, and the figures of what that cost.

import type { Warning } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';
import type { DecodeStep, EncodeStep } from '../../core/steps/blocks.ts';
import { sourceStep, type Step } from '../../core/steps/step.ts';
import { levelSize, type TextureHeader } from '../../core/texture.ts';
import { countsOf } from './counts.ts';
import type { Computed, Findings, Plan } from './plan.ts';

type Compression = NonNullable<Plan['compression']>;

function compressed(texels: Step, format: Format): Compression[number] {
  const { width, height } = texels;
  const blocks: EncodeStep = { kind: 'encode', inputs: [texels], format: format.name, width, height };
  const decoded: DecodeStep = {
    kind: 'decode',
    inputs: [blocks, texels],
    format: format.texels,
    width,
    height,
  };
  return { blocks, decoded };
}

function blockFindings(
  format: Format,
  levels: Compression,
  layers: number,
  { countsByStep }: Computed,
): Findings {
  const isTranslucent = ({ blocks }: Compression[number]): boolean =>
    countsOf(countsByStep, [blocks]).translucent! > 0;
  const dropsAlpha = format.codec === 'bc1';
  const hasAlpha = !dropsAlpha && levels.some(isTranslucent);
  // An opaque alpha channel would only flatter the figure.
  const channels = Math.min(format.channels, hasAlpha ? 4 : 3);

  /** In dB. JSON has no Inf, so it is null where nothing was lost. */
  function psnr(steps: DecodeStep[]): number | null {
    const error = countsOf(countsByStep, steps)
      .squaredErrors!.slice(0, channels)
      .reduce((a, b) => a + b);
    const samples = channels * layers * steps.reduce((sum, { width, height }) => sum + width * height, 0);
    return error === 0 ? null : Math.round(1000 * Math.log10((255 ** 2 * samples) / error)) / 100;
  }

  const decoded = levels.map((level) => level.decoded);
  const message = `${format.name} is written opaque, and the image has alpha; use BC7 or BC3 to keep it, or alpha=opaque to ignore it`;
  const warnings: Warning[] =
    dropsAlpha && isTranslucent(levels[0]) ? [{ code: 'alpha-dropped', message }] : [];
  const figures = {
    psnr: psnr(decoded),
    psnrByLevel: decoded.map((step) => psnr([step])),
    psnrChannels: 'rgba'.slice(0, channels),
  };
  return { warnings, figures, hasAlpha };
}

export function withBlockSteps(plan: Plan, header: TextureHeader, format: Format): Plan {
  const compression = plan.levels.map((step, level) =>
    compressed(plan.assemble ? sourceStep({ ...header, ...levelSize(header, level) }, level) : step, format),
  );
  return {
    ...plan,
    compression,
    conclude(computed) {
      const own = plan.conclude(computed);
      const { warnings, figures, hasAlpha } = blockFindings(format, compression, header.layers, computed);
      return { warnings: [...own.warnings, ...warnings], figures: { ...own.figures, ...figures }, hasAlpha };
    },
  };
}
