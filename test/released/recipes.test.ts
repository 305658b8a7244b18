// A result that differs from what a release gave needs a new recipe id.

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { useEngine } from '../support/engine.ts';
import exact from './a4418a1/exact-results.json' with { type: 'json' };
import bounded from './a4418a1/float-results.json' with { type: 'json' };
import { BOUNDED, runExact, valuesOf } from './recipe-cases.ts';

const kiln = useEngine();

/** `cpu` has no kernels for these. */
const GPU_ONLY = /^(convolve|envmap|atlas|tiles) /;
/** A revision may apply to these, so caches make them once more. They are opaque, and so come out as they were. */
const NEW_KEYS = ['basis bc1'];
const backendsOf = (name) => (GPU_ONLY.test(name) ? ['gpu'] : ['gpu', 'cpu']);

test.each(Object.entries(exact))('%s has the released bytes, recipe and key', async (name, pinned) => {
  for (const backend of backendsOf(name)) {
    const result = await runExact(kiln.engine, name, backend);
    const digest = createHash('sha256').update(result.bytes()).digest('hex');
    expect([result.report.recipe, digest], backend).toEqual([pinned.recipe, pinned.digest]);
    expect((await result.key()) === pinned.key, 'the same key').toBe(!NEW_KEYS.includes(name));
  }
});

test.each(Object.entries(bounded))('%s is within its bound of the released values', async (name, pinned) => {
  const [units, job, inputs] = BOUNDED[name];
  const largest = Math.max(...pinned.values.map(Math.abs));
  for (const backend of [...backendsOf(name), 'reference']) {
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
