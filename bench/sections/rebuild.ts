// A project's first build, and the one straight after it, which has nothing to do.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { stampAt } from '../../assets/file-state.ts';
import { CORPUS, hasCorpus } from '../../test/support/corpus.ts';
import { validKtx2 } from '../../test/support/ktx.ts';
import { type Contest, type Scenario, wallTime } from '../comparison.ts';

const run = promisify(execFile);
const FOLDERS = ['pbr', 'foliage', 'hdr'];

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

async function open(): Promise<Contest> {
  const scratch = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const [cwd, empty] = [join(scratch, 'project'), join(scratch, 'empty.cjs')];
  const inputs = FOLDERS.flatMap((name) => filesIn(join(CORPUS, name)));
  const texkiln = async (command: string): Promise<string> =>
    (await run(process.execPath, [resolve('dist/texkiln.cjs'), command], { cwd })).stdout;
  const build = (expected: string): Promise<number> =>
    wallTime(async () =>
      assert.match(await texkiln('build'), new RegExp(`^${inputs.length} ${expected} in`, 'm')),
    );
  const node = (): Promise<number> => wallTime(() => run(process.execPath, [empty]));
  writeFileSync(empty, '');

  async function first(): Promise<number> {
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd);
    for (const input of inputs) cpSync(input, input.replace(CORPUS, cwd));
    await texkiln('init');
    return build('built');
  }

  return {
    method: `wall time for ${inputs.length} freshly copied files, NODE_EXTRA_CA_CERTS ${process.env.NODE_EXTRA_CA_CERTS ? 'set' : 'not set'}`,
    baselines: ['first build', 'bare node'],
    contenders: [
      {
        name: 'first build',
        sample: first,
        check: async () => {
          await first();
          for (const output of filesIn(join(cwd, 'build'))) validKtx2(readFileSync(output));
        },
      },
      {
        name: 'second build',
        sample: () => first().then(() => build('unchanged')),
        check: async () => {
          await first();
          const before = filesIn(cwd).map(stampAt);
          await build('unchanged');
          assert.deepEqual(filesIn(cwd).map(stampAt), before);
        },
      },
      { name: 'bare node', sample: node, check: () => node().then(() => undefined) },
    ],
    close: () => rmSync(scratch, { recursive: true }),
  };
}

export const scenarios: Scenario[] = [
  {
    name: 'rebuild/corpus',
    skipped: hasCorpus ? undefined : `it needs the public images in ${CORPUS}`,
    open,
  },
];
