// A result that differs from what a release gave needs a new recipe id.

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { useEngine } from '../support/engine.ts';
import exact from './a4418a1/exact-results.json' with { type: 'json' };
import bounded from './a4418a1/float-results.json' with { type: 'json' };
import { BOUNDED, runExact, valuesOf } from './recipe-cases.ts';

const kiln = useEngine();

/** Basis Universal made these, and our own encoders now do. */
const SUPERSEDED = /^basis /;
const casesOf = (superseded) =>
  Object.entries(exact).filter(([name]) => SUPERSEDED.test(name) === superseded);

test.each(casesOf(false))('%s has the released bytes, recipe and key', async (name, pinned) => {
  for (const backend of ['gpu', 'cpu']) {
    const result = await runExact(kiln.engine, name, backend);
    const digest = createHash('sha256').update(result.bytes()).digest('hex');
    expect([result.report.recipe, digest], backend).toEqual([pinned.recipe, pinned.digest]);
    expect(await result.key()).toBe(pinned.key);
  }
});

test.each(casesOf(true))('%s has a new recipe and key', async (name, pinned) => {
  const cpu = await runExact(kiln.engine, name, 'cpu');
  const { codec } = FORMATS[cpu.report.format];
  expect(cpu.report.recipe).toBe(pinned.recipe.replace('+basis/1', `+${codec}/1`));
  expect(await cpu.key()).not.toBe(pinned.key);
});

test.each(Object.entries(bounded))('%s is within its bound of the released values', async (name, pinned) => {
  const [units, job, inputs] = BOUNDED[name];
  const largest = Math.max(...pinned.values.map(Math.abs));
  for (const backend of ['gpu', 'cpu', 'reference']) {
    const result = await kiln.run({ ...job, backend }, inputs);
    const values = valuesOf(result);
    expect(result.report.recipe).toBe(pinned.recipe);
    expect(values).toHaveLength(pinned.values.length);
    // Each figure of stats has a scale of its own. The oracle made the pinned values, so it may differ only by rounding.
    const scale = (value) => (job.op === 'stats' ? Math.abs(value) : largest);
    const allowed = (value) => (backend === 'reference' ? 1 : units) * 2 ** -23 * scale(value);
    const wrong = pinned.values.filter((value, at) => !(Math.abs(values[at] - value) <= allowed(value)));
    expect(wrong, backend).toEqual([]);
  }
});
