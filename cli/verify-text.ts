// A verification as a person reads it.

import type { BadTexel, LevelVerdict, Verification } from '../core/report.ts';
import { columns } from './terminal.ts';

const SHOWN_TEXELS = 3;
const HEADINGS = ['level', 'size', 'texels', 'mismatches', 'largest error', 'tolerance'];

function figure(value: number): string {
  return String(Number(value.toPrecision(3)));
}

function table(levels: LevelVerdict[]): string[] {
  const rows = levels.map(({ level, width, height, texels, mismatches, maxError, tolerance }) =>
    [level, `${width}×${height}`, texels, mismatches, figure(maxError), figure(tolerance)].map(String),
  );
  return columns([HEADINGS, ...rows], 'padStart');
}

function describeTexel(level: number, { layer, x, y, expected, actual }: BadTexel): string {
  return `level ${level}, layer ${layer}, (${x}, ${y}): expected [${expected.join(', ')}], got [${actual.join(', ')}]`;
}

export function describeVerification(report: Verification, reword: (message: string) => string): string[] {
  const { status, levels, op, backend, options, alternatives } = report;
  if (status === 'not-independent')
    return [
      'not-independent: the reference backend is the oracle, so it cannot be checked by it; use gpu or cpu',
    ];
  const subject = [op, options.format, backend === 'candidate' ? backend : `backend ${backend}`];
  return [
    ...table(levels),
    ...levels.flatMap(({ level, firstMismatches }) =>
      firstMismatches.slice(0, SHOWN_TEXELS).map((texel) => describeTexel(level, texel)),
    ),
    `${status}: ${subject.filter((fact) => typeof fact === 'string').join(', ')}`,
    ...alternatives.map(({ message }) => reword(message)),
  ];
}
