import { expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES } from '../../../core/formats.ts';
import { compareWith } from '../../../engine/verify/suite/baseline.ts';
import { boundaryImage } from '../../../engine/verify/suite/boundaries.ts';
import { suiteCases } from '../../../engine/verify/suite/cases.ts';
import { junitOf } from '../../../engine/verify/suite/junit.ts';
import { runSuite } from '../../../engine/verify/suite/run.ts';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine({ threads: 1, limits: { maxSize: 64 } });

test('every case has a name of its own, and every format is reduced and packed', () => {
  const names = suiteCases().map(({ name }) => name);
  const distinct = new Set(names);
  expect(distinct.size).toBe(names.length);
  const wanted = TEXEL_FORMAT_NAMES.flatMap((format) => [
    `mips/${format}/area/67x45/edge`,
    `pack/rgba32float/${format}/boundaries`,
  ]);
  expect(wanted.filter((name) => !distinct.has(name))).toEqual([]);
});

test('boundary values hold the ties, and the floats on both sides of them', () => {
  const values = (format) => new Set(new Float32Array(boundaryImage(format).bytes.buffer));
  const [small, shared] = [values('rg11b10ufloat'), values('rgb9e5ufloat')];
  for (const side of [-1, 0, 1]) {
    expect(small.has(1 + 2 ** -7 + side * 2 ** -23)).toBe(true);
    for (let exponent = -24; exponent < 8; exponent++)
      expect(shared.has((511.5 + side * 2 ** -15) * 2 ** exponent)).toBe(true);
  }
});

test('a case that throws fails the suite, and bail skips the rest', async () => {
  const report = await runSuite(kiln.engine, { backend: 'cpu', filter: 'mips/r8unorm/,1x128', bail: true });
  expect(report).toMatchObject({ status: 'fail', counts: { pass: 0 } });
  expect(report.cases[0]).toMatchObject({ status: 'error', message: expect.stringMatching(/limit of 64/) });
  expect(report.cases.at(-1).status).toBe('skipped');
});

test('JUnit escapes what a message holds', () => {
  const cases = [{ name: 'a/b/c', status: 'fail', message: '<"&">\n\u0000', seconds: 1 }];
  const xml = junitOf({
    backend: 'cpu',
    seconds: 1,
    counts: { fail: 1, error: 0, skipped: 0 },
    cases,
  } as any);
  expect(xml).toContain('tests="1" failures="1"');
  expect(xml).toContain('<failure message="&#60;&#34;&#38;&#34;&#62;&#10;\ufffd"/>');
});

test('a baseline tells changes of status from changes of bytes', () => {
  const run = (...rows) =>
    ({ cases: rows.map(([name, status, digest]) => ({ name, status, digest })) }) as any;
  const before = run(['a', 'pass', '1'], ['b', 'pass', '1'], ['c', 'pass', '1'], ['d', 'pass', '1']);
  const after = run(
    ['a', 'pass', '1'],
    ['b', 'fail', '2'],
    ['c', 'pass', '2'],
    ['d', 'skipped'],
    ['e', 'pass', '1'],
  );
  expect(compareWith(before, after)).toMatchObject({
    compared: 3,
    statusChanged: [{ name: 'b', before: 'pass', after: 'fail' }],
    bytesChanged: ['c'],
    onlyInBaseline: 1,
    notInBaseline: 1,
  });
});
