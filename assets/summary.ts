// What a build's outputs come to: their sizes, their budgets, and how they differ from the lock.

import type { Lock } from './lock-file.ts';
import type { Outcome } from './make/make-targets.ts';
import { type Measure, MEASURES } from './manifest/manifest.ts';
import type { Target } from './targets/target.ts';

const LARGEST_LISTED = 10;

export interface Totals extends Record<Measure, number> {
  outputs: number;
  /** Among the compressed outputs that lost anything. */
  lowestPsnr?: { output: string; psnr: number };
}

export interface BudgetVerdict {
  /** Such as `the build` or `variant web`. */
  scope: string;
  measure: Measure;
  limit: number;
  total: number;
  ok: boolean;
  /** Where it is over: the largest outputs, largest first. */
  largest?: { output: string; size: number }[];
}

export interface Summary {
  totals: Totals;
  variants: Record<string, Totals>;
  budgets: BudgetVerdict[];
  /** Paths of outputs, against the lock as the build found it. */
  changes: Record<'added' | 'changed' | 'removed', string[]>;
}

interface Row extends Record<Measure, number> {
  target: Target;
  output: string;
  key: string;
  psnr?: number;
}

function rowOf(target: Target, outcome: Outcome): Row[] {
  if (outcome.status === 'failed') return [];
  const { output, key, byteLength: bytes = 0, gpuBytes, images = [outcome] } = outcome;
  const psnrs = images.flatMap(({ figures }) => (typeof figures?.psnr === 'number' ? figures.psnr : []));
  const psnr = psnrs.length > 0 ? Math.min(...psnrs) : undefined;
  return [{ target, output, key, bytes, gpuBytes, psnr }];
}

function sumOf(rows: Row[], measure: Measure): number {
  return rows.reduce((sum, row) => sum + row[measure], 0);
}

function totalsOf(rows: Row[]): Totals {
  const [lowestPsnr] = rows
    .flatMap(({ output, psnr }) => (psnr === undefined ? [] : [{ output, psnr }]))
    .toSorted((a, b) => a.psnr - b.psnr);
  return { outputs: rows.length, bytes: sumOf(rows, 'bytes'), gpuBytes: sumOf(rows, 'gpuBytes'), lowestPsnr };
}

function verdictOn(scope: string, measure: Measure, limit: number, rows: Row[]): BudgetVerdict {
  const total = sumOf(rows, measure);
  const verdict = { scope, measure, limit, total, ok: total <= limit };
  if (verdict.ok) return verdict;
  const sizes = rows.map((row) => ({ output: row.output, size: row[measure] }));
  return { ...verdict, largest: sizes.toSorted((a, b) => b.size - a.size).slice(0, LARGEST_LISTED) };
}

function verdictsOn(rows: Row[]): BudgetVerdict[] {
  const scopes = new Map<string, { limits: Partial<Record<Measure, number>>; rows: Row[] }>();
  for (const row of rows) {
    for (const { scope, ...limits } of row.target.entry.budgets) {
      if (!scopes.has(scope)) scopes.set(scope, { limits, rows: [] });
      scopes.get(scope)!.rows.push(row);
    }
  }
  return [...scopes].flatMap(([scope, { limits, rows }]) =>
    MEASURES.flatMap((measure) =>
      limits[measure] === undefined ? [] : verdictOn(scope, measure, limits[measure], rows),
    ),
  );
}

/** `made` has the lock's new lines. A check writes none, so there only the key can differ. */
export function summarize(
  targets: Target[],
  outcomes: Outcome[],
  { lock, made, orphans }: { lock: Lock; made: Lock; orphans: Set<string> },
): Summary {
  const rows = targets.flatMap((target, index) => rowOf(target, outcomes[index]));
  const variants = [...new Set(targets.flatMap(({ entry }) => entry.variant ?? []))];
  const inVariant = (name: string): Row[] => rows.filter(({ target }) => target.entry.variant === name);
  const isChanged = ({ output, key }: Row): boolean =>
    lock.has(output) && !String(lock.get(output)).startsWith(made.get(output) ?? key);
  return {
    totals: totalsOf(rows),
    variants: Object.fromEntries(variants.map((name) => [name, totalsOf(inVariant(name))])),
    budgets: verdictsOn(rows),
    changes: {
      added: rows.filter(({ output }) => !lock.has(output)).map(({ output }) => output),
      changed: rows.filter(isChanged).map(({ output }) => output),
      removed: [...orphans],
    },
  };
}
