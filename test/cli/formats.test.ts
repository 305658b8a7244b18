import { expect, test } from 'vitest';
import { ASTC_SIZES, FORMAT_CHOICES } from '../../core/formats.ts';
import { parseJob } from '../../core/job.ts';
import { workspace } from './built-cli.ts';

test('formats lists every format, with other names that a job takes for it', async () => {
  const { stdout } = await workspace().run('formats');
  const rows = stdout
    .split('\n\n')[0]
    .split('\n')
    .slice(1)
    .map((line) => line.split(/,? +/));
  expect(rows.map(([name]) => name)).toEqual([
    'bc1',
    'bc3',
    'bc7',
    'etc2-rgb',
    'etc2-rgba',
    ...ASTC_SIZES.map((size) => `astc-${size}`),
    ...FORMAT_CHOICES,
  ]);
  expect(rows).toContainEqual(['bc7-rgba-unorm-srgb', '8', 'BC7_SRGB_BLOCK', 'BC7_UNORM_SRGB']);
  for (const [name, , ...others] of rows)
    for (const format of others)
      expect(parseJob({ op: 'mips', format } as any)).toMatchObject({ format: name });
});
