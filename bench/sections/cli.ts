// Whole commands, from process start to the file on disk.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { read } from 'ktx-parse';
import type { WideFilter } from '../../core/steps/resample.ts';
import type { Image } from '../../core/texture.ts';
import { KTX } from '../../test/support/ktx.ts';
import { mosaic, OPAQUE_CROPS } from '../blocks/mosaic.ts';
import { wallTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, CONTENT_NAMES, image, png } from '../images.ts';

const run = promisify(execFile);

/** Linux keeps a process's high-water mark only while it lives, so it is polled, in a run that is not timed. */
async function peakMebibytes(program: string, args: string[]): Promise<number> {
  const running = run(program, args);
  let kibibytes = 0;
  const poll = setInterval(() => {
    try {
      const status = readFileSync(`/proc/${running.child.pid}/status`, 'utf8');
      kibibytes = Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? kibibytes);
    } catch {
      clearInterval(poll);
    }
  }, 1);
  await running.finally(() => clearInterval(poll));
  return kibibytes / 1024;
}

function command(
  name: string,
  [program, ...args]: string[],
  output?: { path: string; check(file: Buffer): void },
): Contender {
  // Replacing a file costs more than writing a new one, and by how much depends on how it is replaced.
  const clear = (): void => output && rmSync(output.path, { force: true });
  return {
    name,
    check: async () => {
      clear();
      const peak = await peakMebibytes(program, args);
      output?.check(readFileSync(output.path));
      return { 'peak MiB': peak };
    },
    sample: () => {
      clear();
      return wallTime(() => run(program, args));
    },
  };
}

/** What `ktx create` calls each filter. */
const KTX_FILTERS: Record<'box' | WideFilter, string> = {
  box: 'box',
  triangle: 'tent',
  mitchell: 'mitchell',
  lanczos3: 'lanczos3',
  kaiser: 'kaiser',
};

async function open(source: Image, filter: keyof typeof KTX_FILTERS = 'box'): Promise<Contest> {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const [input, path] = [join(folder, 'in.png'), join(folder, 'out.ktx2')];
  writeFileSync(input, await png(source));
  const flags = filter === 'box' ? [] : ['--filter', filter, '--backend', 'cpu'];
  const mips = ['dist/texkiln.cjs', 'mips', input, '-o', path, ...flags];
  await run(process.execPath, [...mips, '--verify']);
  const verified = readFileSync(path);

  // Its smaller levels are averaged in sRGB, so only level 0 can agree with ours.
  const checkKtx = (file: Buffer): void => {
    const { levels } = read(file);
    assert.equal(levels.length, read(verified).levels.length);
    assertClose('level 0', levels[0].levelData, source.data);
  };
  const create = [
    'create',
    '--format',
    'R8G8B8A8_SRGB',
    '--assign-tf',
    'srgb',
    '--generate-mipmap',
    '--mipmap-filter',
    KTX_FILTERS[filter],
  ];
  return {
    method: 'wall time of the process, PNG file to KTX2 file',
    baselines: ['ktx create', 'node, importing sharp'],
    contenders: [
      command('texkiln mips', [process.execPath, ...mips], {
        path,
        check: (file) => assertClose('the file', file, verified),
      }),
      command('ktx create', [KTX, ...create, input, path], { path, check: checkKtx }),
      command('node, importing sharp', [process.execPath, '--input-type=module', '-e', "import 'sharp'"]),
    ],
    close: () => rmSync(folder, { recursive: true }),
  };
}

/** The command with no backend named, which must write the file that `cpu` does. */
async function openBc7(side: number): Promise<Contest> {
  const { image: source, content } = await mosaic(OPAQUE_CROPS, side);
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const [input, path] = [join(folder, 'in.png'), join(folder, 'out.ktx2')];
  writeFileSync(input, await png(source));
  const mips = [process.execPath, 'dist/texkiln.cjs', 'mips', input, '-o', path];
  const bc7 = [...mips, '--format', 'bc7-rgba-unorm-srgb'];
  let expected: Buffer;
  return {
    method: `wall time of the process, PNG file to KTX2 file; at most 3 rounds; ${content}`,
    maxRounds: 3,
    baselines: ['uncompressed'],
    contenders: [
      command('BC7 on cpu', [...bc7, '--backend', 'cpu'], { path, check: (file) => (expected = file) }),
      command('BC7', bc7, { path, check: (file) => assertClose('the file', file, expected) }),
      command('uncompressed', mips, {
        path,
        check: (file) => assertClose('level 0', read(file).levels[0].levelData, source.data),
      }),
    ],
    close: () => rmSync(folder, { recursive: true }),
  };
}

export const scenarios: Scenario[] = [
  ...[4096, 64].flatMap((side) =>
    CONTENT_NAMES.map((content) => ({
      name: `cli/${side}x${side}/${content}`,
      open: () => open(image(content, side, side)),
    })),
  ),
  ...(['triangle', 'mitchell', 'lanczos3', 'kaiser'] as const).map((filter) => ({
    name: `cli/4096x4096/${filter}/photo`,
    open: () => open(image('photo', 4096, 4096), filter),
  })),
  // Alpha differs from texel to texel, so every mean is weighted by it.
  { name: 'cli/4096x4096/kaiser/noise', open: () => open(image('noise', 4096, 4096), 'kaiser') },
  { name: 'cli/4095x4095/kaiser/photo', open: () => open(image('photo', 4095, 4095), 'kaiser') },
  { name: 'cli/4096x4096/bc7', open: () => openBc7(4096) },
];
