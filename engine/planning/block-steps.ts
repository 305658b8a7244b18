// The steps that compress a plan's levels, and the figures of what that cost.

import type { Format } from '../../core/formats.ts';
import type { EncodeStep } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { levelSize, type TextureHeader } from '../../core/texture.ts';
import { countsOf } from './counts.ts';
import { alphaDropped } from './dropped-alpha.ts';
import type { Computed, Findings, Plan } from './plan.ts';

function blockFindings(
  format: Format,
  levels: EncodeStep[],
  layers: number,
  { countsByStep }: Computed,
): Findings {
  const isTranslucent = (blocks: EncodeStep): boolean => countsOf(countsByStep, [blocks]).translucent! > 0;
  const dropsAlpha = format.codec === 'bc1';
  const hasAlpha = !dropsAlpha && levels.some(isTranslucent);
  // An opaque alpha channel would only flatter the figure.
  const channels = Math.min(format.channels, hasAlpha ? 4 : 3);

  /** In dB. JSON has no Inf, so it is null where nothing was lost. */
  function psnr(steps: EncodeStep[]): number | null {
    const error = countsOf(countsByStep, steps)
      .squaredErrors!.slice(0, channels)
      .reduce((a, b) => a + b);
    const samples = channels * layers * steps.reduce((sum, { width, height }) => sum + width * height, 0);
    return error === 0 ? null : Math.round(1000 * Math.log10((255 ** 2 * samples) / error)) / 100;
  }

  const dropped = alphaDropped(`${format.name} is written opaque`, 'use BC7 or BC3');
  const warnings = dropsAlpha && isTranslucent(levels[0]) ? [dropped] : [];
  const figures = {
    psnr: psnr(levels),
    psnrByLevel: levels.map((step) => psnr([step])),
    psnrChannels: 'rgba'.slice(0, channels),
  };
  return { warnings, figures, hasAlpha };
}

export function withBlockSteps(plan: Plan, header: TextureHeader, format: Format): Plan {
  const blocks = plan.levels.map((step, level): EncodeStep => {
    const size = levelSize(header, level);
    const texels = plan.assemble ? sourceStep({ ...header, ...size }, level) : step;
    return { kind: 'encode', inputs: [texels], format: format.name, effort: 'normal', ...size };
  });
  return {
    ...plan,
    blocks,
    conclude(computed) {
      const own = plan.conclude(computed);
      const { warnings, figures, hasAlpha } = blockFindings(format, blocks, header.layers, computed);
      return { warnings: [...own.warnings, ...warnings], figures: { ...own.figures, ...figures }, hasAlpha };
    },
  };
}
