import { expect, test } from 'vitest';
import { withInferredContainer } from '../../cli/tasks.ts';
import { parseJob } from '../../core/job.ts';

test.each([
  [{ op: 'mips' }, 'a.json', '.ktx2 or .dds'],
  [{ op: 'stats' }, 'a.png', '.json'],
  [{ op: 'envmap', kind: 'sh' }, 'a.ktx2', '.json'],
])('%j refuses to write %s', (spec, output, endings) => {
  const job = parseJob(spec);
  expect(() => withInferredContainer(job, output)).toThrow(`name in ${endings}`);
});
