// Shows that the quick suite catches wrong code: it builds a copy of the project with one fault at a time.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { program } from 'commander';
import type { SuiteReport } from '../../engine/verify/suite/run.ts';
import { withFault } from './fault.ts';
import { FAULTS, someOf, type ListedFault } from './list.ts';

/** Untracked sources count too, so that a kernel can be tried before it is committed. */
function copyProject(into: string): void {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  const roots = new Set(listed.split('\0').map((path) => path.split('/')[0]));
  for (const root of roots) if (root && existsSync(root)) cpSync(root, join(into, root), { recursive: true });
  // Optimizing is most of the time that the WASM takes to build, and changes no result.
  const config = join(into, 'engine/kernels/asconfig.json');
  writeFileSync(config, readFileSync(config, 'utf8').replace(/"optimizeLevel": \d/, '"optimizeLevel": 0'));
  symlinkSync(resolve('node_modules'), join(into, 'node_modules'), 'junction');
}

function build(cwd: string): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd, stdio: 'inherit' });
}

function quickSuite(cwd: string, { backend }: ListedFault, filter: string): SuiteReport {
  const flags = ['--suite', '--quick', '--bail', '--json', '--backend', backend, '--filter', filter];
  const { stdout, stderr } = spawnSync(process.execPath, ['dist/texkiln.cjs', 'verify', ...flags], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const report = JSON.parse(stdout || '{}') as Partial<SuiteReport>;
  if (!report.cases) throw new Error(`the suite did not run: ${stderr}`);
  return report as SuiteReport;
}

/** The case that fails. Only a wrong result counts: a fault that does not compile shows nothing about the suite. */
function catcherOf(copy: string, fault: ListedFault): string | undefined {
  const path = join(copy, fault.file);
  const original = readFileSync(path, 'utf8');
  writeFileSync(path, withFault(original, fault));
  build(copy);
  const { cases } = quickSuite(copy, fault, fault.suspects);
  writeFileSync(path, original);
  cpSync(join(copy, 'sound-wasm'), join(copy, 'dist/wasm'), { recursive: true });
  const failed = cases.find(({ status }) => status === 'fail');
  const broken = cases.find(({ status }) => status === 'error');
  if (failed) console.log(`caught  ${fault.name}: ${failed.name}`);
  else console.log(broken ? `BROKEN  ${fault.name}: ${broken.message}` : `MISSED  ${fault.name}`);
  return failed?.name;
}

const { sample, seed } = program
  .name('npm run faults --')
  .argument('[words...]', 'try the faults whose name holds one of these, such as "wasm:"')
  .option('--sample <count>', 'try only this many', Number)
  .option('--seed <text>', 'what chooses them', '')
  .parse()
  .opts<{ sample?: number; seed: string }>();
const words = program.args;
const named = FAULTS.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
const faults = sample === undefined ? named : someOf(named, sample, seed);
if (faults.length === 0) program.error('no fault is chosen; give other words, or a --sample from 1 up');
for (const fault of faults) withFault(readFileSync(fault.file, 'utf8'), fault);

const copy = mkdtempSync(join(tmpdir(), 'texkiln-faults-'));
try {
  copyProject(copy);
  build(copy);
  cpSync(join(copy, 'dist/wasm'), join(copy, 'sound-wasm'), { recursive: true });
  const caught = faults.map((fault) => [fault, catcherOf(copy, fault)] as const).filter(([, name]) => name);
  build(copy);
  const catchers = new Map(
    caught.map(([fault, name]) => [`${name} on ${fault.backend}`, [fault, name!] as const]),
  );
  for (const [label, [fault, name]] of catchers)
    if (quickSuite(copy, fault, name).status !== 'pass')
      throw new Error(`${label} also fails without any fault`);
  console.log(`${caught.length} of ${faults.length} faults were caught`);
  if (caught.length < faults.length) process.exitCode = 1;
} finally {
  rmSync(copy, { recursive: true, force: true });
}
