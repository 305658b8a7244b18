// The steps that compress a plan's levels, and what they report.

import { counted } from '../../../core/counted.ts';
import type { Warning } from '../../../core/errors.ts';
import type { Format } from '../../../core/formats.ts';
import { checkMinPsnr } from '../../../core/min-psnr.ts';
import type { BlockStep, Effort, EncodeStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { sourceStep, stepsFor } from '../../../core/steps/step.ts';
import { imageCount, levelSize } from '../../../core/texture.ts';
import { angleFigures, coverageFigures, psnrFigures, type EncodedLevel } from './figures.ts';
import { countsOf, nonFiniteWarnings } from '../counts.ts';
import { alphaDropped } from '../alpha/dropped-alpha.ts';
import type { Computed, Findings, Plan } from '../plan.ts';
import { atQuality } from './quality.ts';
import { hasOneBitAlpha, isBc6h, isWrittenOpaque, type StoredAs } from './stored-as.ts';

export interface Encoding extends StoredAs {
  effort: Effort;
  quality?: number;
  minPsnr?: number;
  /** It limits the formats that a remedy may name. */
  target?: string;
}

/** Angles are of normalized codes, and need x and y at every texel. */
function storedNormals({ normalChannels }: Plan, stored: StoredAs): number[] | undefined {
  if (!normalChannels || isBc6h(stored) || hasOneBitAlpha(stored)) return undefined;
  const held = isWrittenOpaque(stored) ? 3 : stored.format.channels;
  const channels = normalChannels.filter((channel) => channel < held);
  return normalChannels[0] < held && normalChannels[1] < held ? channels : undefined;
}

function encodeSteps(plan: Plan, encoding: Encoding): BlockStep[] {
  const { format, effort, quality, alphaThreshold } = encoding;
  const normalChannels = storedNormals(plan, encoding);
  return plan.levels.map((step, level) => {
    const size = levelSize(plan.header!, level);
    const texels = plan.assemble ? sourceStep({ ...plan.header!, ...size }, level) : step;
    const encode: EncodeStep = {
      kind: 'encode',
      inputs: [texels],
      format: format.name,
      ...size,
      effort,
      alphaThreshold,
      normalChannels,
    };
    return atQuality(encode, quality);
  });
}

/** The levels that come from the input. The others only repeat their faults. */
function fromInput({ blocks = [], levels, header }: Plan): BlockStep[] {
  const isKept = (step: BlockStep, level: number): boolean =>
    level === 0 ||
    stepsFor([header!.depth ? levels[level] : step]).some(
      (read) => read.kind === 'source' && read.level === level,
    );
  return blocks.filter(isKept);
}

/** The encoder is given halves, so all that it clamps is what the unsigned format lacks: values below 0. */
function negativeWarnings({ clamped }: Counts, { name }: Format): Warning[] {
  const message = `${counted(clamped, 'texel')} had a value below 0, which became 0 in ${name}; use format=bc6h-rgb-float to keep the sign`;
  return clamped > 0 ? [{ code: 'clamped', message }] : [];
}

function alphaRemedy({ format, target }: Encoding): string {
  if (format.codec === 'etc2') return 'use format=etc2-rgba';
  // Godot draws BC1 opaque, even where it is cut out.
  if (target === 'godot') return 'use BC7 or BC3';
  const cutOut = format.name.includes('rgba') ? 'alphaCutoff in mips' : 'format=bc1 and alphaCutoff';
  return `use BC7 or BC3, cut it out with ${cutOut}`;
}

function lossWarnings(stored: Encoding, counts: Counts): Warning[] {
  const { format } = stored;
  if (isBc6h(stored))
    return [...nonFiniteWarnings(counts, format, 'keep'), ...negativeWarnings(counts, format)];
  if (!isWrittenOpaque(stored) || !counts.translucent) return [];
  return [alphaDropped(`${format.name} is written opaque`, alphaRemedy(stored))];
}

function withBlockFindings(own: Findings, plan: Plan, stored: Encoding, computed: Computed): Findings {
  const blocks = plan.blocks!;
  const levels = blocks.map((step, level): EncodedLevel => ({
    step,
    texels: step.width * step.height * imageCount(plan.header!, level),
    counts: countsOf(computed.countsByStep, [step]),
  }));
  const dropsAlpha = hasOneBitAlpha(stored) || isWrittenOpaque(stored) || isBc6h(stored);
  const hasAlpha = !dropsAlpha && levels.some(({ counts }) => counts.translucent);
  const counts = countsOf(computed.countsByStep, fromInput(plan));
  const figures = {
    ...own.figures,
    ...(typeof own.figures.clamped === 'number' && { clamped: own.figures.clamped + counts.clamped }),
    ...psnrFigures(levels, hasAlpha),
    ...coverageFigures(levels, Number(plan.options.onlyLevel ?? 0), own.figures),
    ...angleFigures(levels),
  };
  return { warnings: [...own.warnings, ...lossWarnings(stored, counts)], figures, hasAlpha };
}

export function withBlockSteps(plain: Plan, encoding: Encoding): Plan {
  const blocks = encodeSteps(plain, encoding);
  const plan = { ...plain, blocks };
  return {
    ...plan,
    figureRules: [
      ...(plain.figureRules ?? []),
      { kind: 'blocks', firstLevel: Number(plan.options.onlyLevel ?? 0), fromInput: fromInput(plan) },
    ],
    conclude(computed) {
      const findings = withBlockFindings(plain.conclude(computed), plan, encoding, computed);
      const options = { ...plan.options, target: encoding.target };
      checkMinPsnr(encoding, { options, figures: findings.figures, levels: blocks });
      return findings;
    },
  };
}
