// A kernel as a user gives it: rows of weights, or a preset.

import * as z from 'zod';
import { option, type Option, type OptionHelp } from '../option-types.ts';

export type KernelSpec = string | number[][];

/** Half of the largest FFT, so that a chunk yields at least as much as it overlaps. */
const MAX_KERNEL_SIDE = 1023;
/** Keeps the sum of a kernel's weights, and the scale that follows from it, far inside float32. */
const MAX_WEIGHT = 1e12;

export const KERNEL_FORMS =
  'JSON rows such as [[1,2,1],[2,4,2],[1,2,1]], gaussian:SIGMA, box:N or sharpen[:AMOUNT]';

const PRESETS = {
  gaussian: {
    accepts: (sigma: number) => sigma >= 0.01 && sigma <= 127,
    remedy: 'use gaussian:SIGMA, with a sigma from 0.01 to 127 texels',
  },
  box: {
    accepts: (side: number) => side % 2 === 1 && side <= MAX_KERNEL_SIDE,
    remedy: `use box:N, with an odd N from 1 to ${MAX_KERNEL_SIDE}: an even kernel has no centre`,
  },
  sharpen: {
    accepts: (amount: number) => amount >= 0 && amount <= 100,
    remedy: 'use sharpen, or sharpen:AMOUNT with an amount from 0 to 100',
  },
};

export interface Preset {
  name: keyof typeof PRESETS;
  amount: number;
}

/** The amount is NaN where it is missing or no number. */
export function presetOf(text: string): Preset | undefined {
  const [, name, amount] = /^(gaussian|box|sharpen)\s*(?::\s*(.*))?$/.exec(text.toLowerCase()) ?? [];
  if (!name) return undefined;
  const given = amount ?? (name === 'sharpen' ? '1' : '');
  return { name: name as Preset['name'], amount: /^[\d.]/.test(given) ? Number(given) : Number.NaN };
}

function textProblem(text: string): string | undefined {
  const preset = presetOf(text);
  if (preset) return PRESETS[preset.name].accepts(preset.amount) ? undefined : PRESETS[preset.name].remedy;
  try {
    if (text.startsWith('[')) JSON.parse(text);
  } catch (error) {
    return `it is not JSON (${(error as Error).message}); use rows of finite numbers, such as [[0.25,0.5,0.25]]`;
  }
  return `it is ${text ? 'neither a preset nor JSON that starts with [' : 'empty'}; use ${KERNEL_FORMS}`;
}

function weightProblem(weight: unknown, row: number, column: number): string {
  const shown =
    typeof weight === 'string' ? JSON.stringify(weight.slice(0, 20)) : String(weight).slice(0, 20);
  const cause = Array.isArray(weight) ? 'a list' : shown;
  return `row ${row + 1}, column ${column + 1} is ${cause}; use finite numbers within ±${MAX_WEIGHT.toExponential()}`;
}

function rowsProblem(rows: unknown[][]): string | undefined {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const ragged = rows.findIndex(({ length }) => length !== width);
  if (ragged >= 0)
    return `it is ragged: row ${ragged + 1} has ${rows[ragged].length} weights and row 1 has ${width}; make them equal`;
  if (width === 0) return 'it is empty; give at least one weight, as in [[1]]';
  if (width % 2 === 0 || height % 2 === 0)
    return `it is ${width}×${height}, and an even side has no centre; add a row or column of zeros`;
  if (Math.max(width, height) > MAX_KERNEL_SIDE)
    return `it is ${width}×${height}; use at most ${MAX_KERNEL_SIDE} weights a side`;
  for (const [index, row] of rows.entries()) {
    const bad = row.findIndex((weight) => typeof weight !== 'number' || !(Math.abs(weight) <= MAX_WEIGHT));
    if (bad >= 0) return weightProblem(row[bad], index, bad);
  }
  return undefined;
}

/** Why a value is no kernel, and the remedy. */
export function kernelProblem(value: unknown): string | undefined {
  if (typeof value === 'string') return textProblem(value);
  if (!Array.isArray(value)) return `use ${KERNEL_FORMS}`;
  const rows = Array.from<unknown>(value);
  if (rows.every((row) => Array.isArray(row))) return rowsProblem(rows);
  return 'it is not a list of rows; write one row as [[1,2,1]], and one column as [[1],[2],[1]]';
}

/** Text that is neither JSON rows nor a preset is left for `kernelProblem` to explain. */
export function kernelFromText(text: string): unknown {
  try {
    return text.startsWith('[') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export function kernelOption(help: OptionHelp): Option<KernelSpec> {
  const error = ({ input }: { input?: unknown }): string | undefined => kernelProblem(input);
  const schema = z
    .union([z.string(), z.array(z.array(z.number()))], { error })
    .refine((value) => kernelProblem(value) === undefined, { error });
  return option(schema, kernelFromText, help);
}
