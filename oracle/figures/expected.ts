// Figures against what they should be. What is expected has the shape of the figures' JSON.

import { LISTED_MISMATCHES, type FigureVerdict } from '../../core/report.ts';
import { FLOAT_ERROR } from '../expectation.ts';

/** A number that may lie within a margin. A plain number must be exact. */
export type Near = { exact: number; margin: number };

export type Expected = null | number | string | Near | Expected[] | ExpectedFigures;
export interface ExpectedFigures {
  [name: string]: Expected | undefined;
}

/** JSON has no NaN and no Inf. */
export function near(exact: number, margin: number): Near | null {
  return Number.isFinite(exact) ? { exact, margin } : null;
}

function isNear(expected: Expected): expected is Near {
  return typeof expected === 'object' && expected !== null && 'margin' in expected;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export interface Leniency {
  /** A number may also be this many last places of a float32 off, unless it must be exact. */
  tolerance?: number;
  /** The figures are someone else's. They may leave some out, and print a float32 with only the digits that name it. */
  foreign?: boolean;
}

export function emptyFigureVerdict(): FigureVerdict {
  return { figures: 0, mismatches: 0, firstMismatches: [] };
}

/** Adds to `verdict`. Returns the names of the figures in `actual` of which nothing is expected. */
export function judgeFigures(
  verdict: FigureVerdict,
  expected: Expected,
  actual: unknown,
  leniency: Leniency = {},
  name = '',
): string[] {
  const record = (right: boolean, wanted: unknown, found: unknown, allowed?: number): string[] => {
    verdict.figures++;
    if (!right && verdict.mismatches++ < LISTED_MISMATCHES)
      verdict.firstMismatches.push({
        name,
        expected: wanted,
        actual: found ?? null,
        ...(allowed !== undefined && { allowed }),
      });
    return [];
  };
  const described = (value: unknown): unknown => {
    if (Array.isArray(value)) return `a list of ${value.length}`;
    return isRecord(value) ? 'an object' : value;
  };

  if (expected === null || typeof expected !== 'object')
    return record(actual === expected, expected, described(actual));
  if (isNear(expected)) {
    const { exact, margin } = expected;
    const allowed = margin + (leniency.tolerance ?? 0) * FLOAT_ERROR * Math.abs(exact);
    const isRight = (number: number): boolean =>
      Math.abs(number - exact) <= allowed || (leniency.foreign === true && Math.fround(number) === exact);
    return record(typeof actual === 'number' && isRight(actual), exact, described(actual), allowed);
  }
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length)
      return record(false, described(expected), described(actual));
    return expected.flatMap((item, index) =>
      judgeFigures(verdict, item, actual[index], leniency, `${name}[${index}]`),
    );
  }
  if (!isRecord(actual)) return record(false, described(expected), described(actual));
  const path = (key: string): string => (name ? `${name}.${key}` : key);
  const unknown = Object.keys(actual).filter(
    (key) => !Object.hasOwn(expected, key) || expected[key] === undefined,
  );
  return [
    ...unknown.map(path),
    ...Object.entries(expected).flatMap(([key, item]) =>
      item === undefined || (leniency.foreign && !(key in actual))
        ? []
        : judgeFigures(verdict, item, actual[key], leniency, path(key)),
    ),
  ];
}
