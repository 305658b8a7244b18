// Verdicts in words, for errors, the command and the web page.

import { counted } from './counted.ts';
import type { BadFigure, BadTexel, BlockFailure, LevelVerdict, VerifyReport } from './report.ts';

const UNITS = {
  codes: ' codes',
  'last places': ' last places',
  'per cent': '%',
  depth: ' in depth',
  absolute: '',
};

function threeDigits(value: number): string {
  if (value >= 1e6 || (value > 0 && value < 1e-4)) return Number(value.toPrecision(3)).toExponential();
  return String(value >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** The error of a level's worst texel and what was allowed there, each with its unit. */
export function describeWorst({ worst, texels }: LevelVerdict): [error: string, allowed: string] {
  if (!worst) return [texels > 0 ? '0' : '', ''];
  if (worst.error === null) return ['not finite', ''];
  const withUnit = (value: number): string => {
    const digits = threeDigits(value);
    return digits + (digits === '1' ? UNITS[worst.unit].replace(/s$/, '') : UNITS[worst.unit]);
  };
  return [withUnit(worst.error), withUnit(worst.allowed)];
}

/** Nine digits tell any two float32 values apart. */
function channels(texel: BadTexel['actual']): string {
  return texel
    .map((value) =>
      typeof value === 'string' || Number.isSafeInteger(value) ? value : Number(value.toPrecision(9)),
    )
    .join(', ');
}

function describeTexel({ level, step }: LevelVerdict, { layer, x, y, expected, actual }: BadTexel): string {
  const place = `level ${level}, ${step ? `in its step "${step}", ` : ''}layer ${layer}, (${x}, ${y})`;
  return `${place}: expected [${channels(expected)}], got [${channels(actual)}]`;
}

/** A failure in a line, such as "level 0, layer 0, block at (4, 8): …". */
function describeBlockFailure(level: number, { layer, x, y, message }: BlockFailure): string {
  return `level ${level}, layer ${layer}${x === undefined ? '' : `, block at (${x}, ${y})`}: ${message}`;
}

function describeFigure({ name, expected, actual, allowed }: BadFigure): string {
  return `${name}: expected ${String(expected)}${allowed ? ` ± ${threeDigits(allowed)}` : ''}, got ${String(actual)}`;
}

/** A line for each of the first `most` failures of each level, of the figures and of the file. */
export function describeFailures(
  { levels, blocks = [], figures, file }: VerifyReport,
  most: number,
): string[] {
  return [
    ...levels.flatMap((verdict) =>
      verdict.firstMismatches.slice(0, most).map((texel) => describeTexel(verdict, texel)),
    ),
    ...blocks.flatMap(({ level, firstFailures }) =>
      firstFailures.slice(0, most).map((failure) => describeBlockFailure(level, failure)),
    ),
    ...(figures?.firstMismatches ?? []).slice(0, most).map(describeFigure),
    ...(file?.failures ?? []).slice(0, most).map((failure) => `the file: ${failure}`),
  ];
}

/** Where a report that failed did so. It completes "they differ". */
export function describeMismatches(report: VerifyReport): string {
  const { levels, blocks = [], figures } = report;
  const [first] = describeFailures(report, 1);
  const texels = levels.reduce((sum, { mismatches }) => sum + mismatches, 0);
  const checks = blocks.reduce((sum, { failures }) => sum + failures, 0);
  if (texels > 0) return `at ${counted(texels, 'texel')}, first at ${first}`;
  if (checks > 0) return `in ${counted(checks, 'check')} of the blocks, first at ${first}`;
  return figures?.mismatches
    ? `in ${counted(figures.mismatches, 'figure')}, first in ${first}`
    : `in ${first}`;
}

/** Such as "pass", or "pass, sampled 6144 of 98304 texels". */
export function describeStatus({ status, sampled }: VerifyReport): string {
  return sampled ? `${status}, sampled ${sampled.texels} of ${sampled.of} texels` : status;
}

function describeSample({ sampled = [] }: LevelVerdict): string {
  const sum = (field: 'texels' | 'of'): number => sampled.reduce((total, sample) => total + sample[field], 0);
  return sampled.length > 0 ? `${sum('texels')} of ${sum('of')}` : 'no';
}

/** The headings, then a row for each level. Columns with nothing to say are left out. */
export function verdictTable({ levels, blocks, sampled }: VerifyReport): string[][] {
  const columns: Record<string, (verdict: LevelVerdict) => string | number> = {
    level: ({ level }) => level,
    size: ({ width, height, depth }) => [width, height, depth].filter(Boolean).join('×'),
    ...(levels.some(({ texels }) => texels > 0) && {
      texels: ({ texels }) => texels,
      mismatches: ({ mismatches }) => mismatches,
      'worst error': (verdict) => describeWorst(verdict)[0],
      allowed: (verdict) => describeWorst(verdict)[1],
    }),
    ...(sampled && { sampled: describeSample }),
    ...(blocks && {
      blocks: ({ level }) => blocks[level].blocks,
      failures: ({ level }) => blocks[level].failures,
    }),
  };
  const rows = levels.map((verdict) => Object.values(columns).map((cell) => String(cell(verdict))));
  return [Object.keys(columns), ...rows];
}
