// What was found in a band, a step and a level: errors, bad texels and the difference image.

import { LISTED_MISMATCHES, type BadTexel, type LevelVerdict, type WorstTexel } from '../core/report.ts';
import type { Step } from '../core/steps/step.ts';
import type { Span } from './bands.ts';

/** How a layer is judged. */
export interface Terms {
  layer: number;
  /** A channel may also lie this many codes from the correctly rounded one. */
  tolerance?: number;
  picture?: boolean;
  /** Only whether it passes matters, so the first mismatch ends the work. */
  stopEarly?: boolean;
  /** No step is sampled. */
  full?: boolean;
  /** Floats are depths. */
  depth?: boolean;
}

/** RGB texels of some rows of one layer. */
export interface Drawing {
  layer: number;
  top: number;
  rgb: Uint8Array;
}

export interface Findings extends Pick<
  LevelVerdict,
  'texels' | 'mismatches' | 'maxError' | 'tolerance' | 'worst'
> {
  /** The texels that there are. `texels` are those that were judged. */
  total: number;
  sampled: boolean;
  firstMismatches: BadTexel[];
  /** How much of what is allowed `worst` takes. Any mismatch is worse than a texel that passes. */
  share: number;
  /** Rows that are all black are left out. */
  drawings: Drawing[];
}

export function openFindings(width: number, { top, bottom }: Span, tolerance: number): Findings {
  const total = width * (bottom - top);
  return {
    texels: 0,
    total,
    sampled: false,
    mismatches: 0,
    maxError: 0,
    tolerance,
    share: 0,
    firstMismatches: [],
    drawings: [],
  };
}

function forJson(texel: ArrayLike<number>): (number | string)[] {
  return Array.from(texel, (value) => (Number.isFinite(value) ? value + 0 : String(value)));
}

/** Count a mismatch before measuring it. */
export function addMismatch(
  findings: Findings,
  place: { layer: number; x: number; y: number },
  expected: ArrayLike<number>,
  actual: ArrayLike<number>,
): void {
  if (findings.mismatches === 0) findings.share = -1;
  if (findings.mismatches++ >= LISTED_MISMATCHES) return;
  findings.firstMismatches.push({ ...place, expected: forJson(expected), actual: forJson(actual) });
}

/** One channel's distance from its exact `value`, and the distance allowed, both in steps of the size `step`. */
export interface Deviation {
  value: number;
  step: number;
  error: number;
  allowed: number;
  floats: boolean;
}

/** Past this many last places, a person would rather read per cent. */
const MOST_LAST_PLACES = 1000;

export function inUnits(
  { value, step, error, allowed, floats }: Deviation,
  { depth }: Terms,
): Pick<WorstTexel, 'error' | 'allowed' | 'unit'> {
  const measured = (unit: WorstTexel['unit'], scale: number): ReturnType<typeof inUnits> => ({
    error: Number.isFinite(error + value) ? error * scale : null,
    allowed: Number.isFinite(allowed) ? allowed * scale : 0,
    unit,
  });
  if (!floats) return measured('codes', 1);
  if (!Number.isFinite(value) || Math.max(error || 0, allowed) <= MOST_LAST_PLACES)
    return measured('last places', 1);
  if (depth) return measured('depth', step);
  // A share of almost nothing would be as hard to read.
  const percent = (100 * step) / Math.abs(value);
  return Math.max(error || 0, allowed) * percent <= 1000
    ? measured('per cent', percent)
    : measured('absolute', step);
}

/** Marks a texel that is not the expected one. An error of 256 codes or more is yellow. */
export function paint(
  findings: Findings,
  { layer, picture }: Terms,
  top: number,
  index: number,
  accepted: boolean,
  error: number,
): void {
  if (!picture) return;
  const { rgb } = (findings.drawings[0] ??= { layer, top, rgb: new Uint8Array(3 * findings.total) });
  const green = error < 256 ? Math.min(255, 32 * Math.log2(Math.max(error, 1))) : 255;
  rgb.set(accepted ? [0, 0, 255] : [255, green, 0], 3 * index);
}

function isWorse(a: Findings, b: Findings): boolean {
  return a.mismatches > 0 === b.mismatches > 0 ? a.share > b.share : a.mismatches > 0;
}

export function addFindings(a: Findings, b: Findings): Findings {
  const { maxError, tolerance } = b.maxError > a.maxError ? b : a;
  const { worst, share } = isWorse(b, a) ? b : a;
  return {
    texels: a.texels + b.texels,
    total: a.total + b.total,
    sampled: a.sampled || b.sampled,
    mismatches: a.mismatches + b.mismatches,
    maxError,
    tolerance,
    worst,
    share,
    firstMismatches: [...a.firstMismatches, ...b.firstMismatches].slice(0, LISTED_MISMATCHES),
    drawings: [...a.drawings, ...b.drawings],
  };
}

export function nameOf(step: Step): string {
  return `${step.kind}${'mode' in step ? ` ${step.mode}` : ''} to ${step.width}×${step.height} ${step.format}`;
}

export interface Judgement {
  verdict: LevelVerdict;
  /** The step that the verdict counts the texels of. */
  shown: Step;
  drawings: Drawing[];
}

/** From the findings in each step that a level is the first to need, in order. The first step that fails stands for it. */
export function judgementOf(
  level: number,
  output: Step,
  found: [Step, Findings][],
  terms: Pick<Terms, 'tolerance'>,
  unjudged: number,
): Judgement {
  const { width, height } = output;
  if (found.length === 0) {
    const nothing = {
      texels: unjudged,
      mismatches: 0,
      maxError: 0,
      tolerance: 0.5 + (terms.tolerance ?? 0),
      firstMismatches: [],
    };
    return { verdict: { level, width, height, ...nothing }, shown: output, drawings: [] };
  }
  const failed = found.find(([, { mismatches }]) => mismatches > 0);
  const [shown, own] = failed ?? found.find(([step]) => step === output) ?? found[found.length - 1];
  const { maxError, tolerance, worst } = failed
    ? own
    : found.map(([, findings]) => findings).reduce(addFindings);
  const alike = found.filter(([step]) => step.width === width && step.height === height);
  const texels = failed
    ? own.texels
    : Math.min(...alike.map(([, findings]) => findings.texels), shown === output ? own.texels : unjudged);
  const sampled = found
    .filter(([, findings]) => findings.sampled)
    .map(([step, findings]) => ({ step: nameOf(step), texels: findings.texels, of: findings.total }));
  const verdict = {
    level,
    width,
    height,
    ...(failed && shown !== output && { step: nameOf(shown) }),
    texels,
    mismatches: own.mismatches,
    maxError,
    tolerance,
    ...(worst && { worst }),
    firstMismatches: own.firstMismatches,
    ...(sampled.length > 0 && { sampled }),
  };
  return { verdict, shown, drawings: own.drawings };
}

/** The RGB texels of one layer's difference image. */
export function pictureOf({ shown: { width, height }, drawings }: Judgement, layer: number): Uint8Array {
  const picture = new Uint8Array(3 * width * height);
  for (const drawing of drawings)
    if (drawing.layer === layer) picture.set(drawing.rgb, 3 * width * drawing.top);
  return picture;
}
