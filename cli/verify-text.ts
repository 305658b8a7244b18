// A verification as a person reads it.

import { blockFormatOf } from '../core/formats.ts';
import { describeBlockFailure, type BadTexel, type Verification } from '../core/report.ts';
import { columns } from './terminal.ts';

const SHOWN_TEXELS = 3;
const HEADINGS = ['level', 'size', 'texels', 'mismatches', 'largest error', 'tolerance'];
const BLOCK_HEADINGS = ['blocks', 'failures'];

function figure(value: number): string {
  return String(Number(value.toPrecision(3)));
}

function table({ levels, blocks }: Verification): string[] {
  const rows = levels.map(({ level, width, height, texels, mismatches, maxError, tolerance }) => {
    const ofBlocks = blocks ? [blocks[level].blocks, blocks[level].failures] : [];
    const ofTexels = [texels, mismatches, figure(maxError), figure(tolerance)];
    return [level, `${width}×${height}`, ...ofTexels, ...ofBlocks].map(String);
  });
  return columns([[...HEADINGS, ...(blocks ? BLOCK_HEADINGS : [])], ...rows], 'padStart');
}

function describeBlocks({ blocks, options }: Verification): string[] {
  if (!blocks)
    return blockFormatOf(options) ? ['the texels were judged before compression; the blocks were not'] : [];
  return blocks.flatMap(({ level, firstFailures }) =>
    firstFailures.slice(0, SHOWN_TEXELS).map((failure) => describeBlockFailure(level, failure)),
  );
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
    ...table(report),
    ...levels.flatMap(({ level, firstMismatches }) =>
      firstMismatches.slice(0, SHOWN_TEXELS).map((texel) => describeTexel(level, texel)),
    ),
    ...describeBlocks(report),
    `${status}: ${subject.filter((fact) => typeof fact === 'string').join(', ')}`,
    ...alternatives.map(({ message }) => reword(message)),
  ];
}
