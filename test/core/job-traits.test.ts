import { expect, test } from 'vitest';
import { parseJob } from '../../core/job.ts';
import { containerNamedBy, givesJson, joiningOf, resultType } from '../../core/job-traits.ts';

test.each([
  [{ op: 'mips', array: false }, false, false],
  [{ op: 'mips', array: true }, 'layers', false],
  [{ op: 'mips', combine: '0.r,1.r' }, 'ordered', false],
  [{ op: 'atlas' }, 'layers', false],
  [{ op: 'atlas', cube: true }, 'ordered', false],
  [{ op: 'stats' }, false, true],
  [{ op: 'envmap', kind: 'sh' }, false, true],
  [{ op: 'pipeline', steps: [{ op: 'mips' }, { op: 'stats' }] }, false, true],
  [{ op: 'pipeline', steps: [{ op: 'atlas' }] }, 'layers', false],
  [{ op: 'pipeline', steps: [{ op: 'unknown' }] }, false, false],
])('%j joins as %s, and gives JSON: %s', (spec, joining, json) => {
  expect([joiningOf(parseJob(spec)), givesJson(parseJob(spec))]).toEqual([joining, json]);
});

test.each([
  ['mips', 'out/a.b.KTX2', 'ktx2'],
  ['mips', 'a.bin', 'raw'],
  ['mips', 'a.png/b', undefined],
  ['tiles', 'a.png', undefined],
  ['stats', 'a.ktx2', undefined],
])('for %s, %s names the container %s', (op, path, container) => {
  expect(containerNamedBy(parseJob({ op }), path)).toBe(container);
});

test.each([
  [{ op: 'mips' }, 'ktx2'],
  [{ op: 'mips', container: 'png' }, 'png'],
  [{ op: 'tiles' }, 'raw'],
  [{ op: 'pipeline', steps: [{ op: 'tiles' }] }, 'raw'],
  [{ op: 'stats', container: 'png' }, 'json'],
  [{ op: 'envmap', kind: 'sh' }, 'json'],
])('%j gives a %s file', (job, type) => {
  expect(resultType(parseJob(job))).toBe(type);
});
