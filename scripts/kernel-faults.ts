// Shows that the quick suite catches wrong kernels: it builds a copy of the project with one fault at a time.
// Arguments choose faults by a part of their names.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { SuiteReport } from '../engine/verify/suite/run.ts';
import { FAULTS, withFault, type Fault } from './kernel-fault-list.ts';

/** Untracked sources count too, so that a kernel can be tried before it is committed. */
function copyProject(into: string): void {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  const roots = new Set(listed.split('\0').map((path) => path.split('/')[0]));
  for (const root of roots) if (root) cpSync(root, join(into, root), { recursive: true });
  // The build keeps WASM whose sources have not changed.
  if (existsSync('dist/wasm')) cpSync('dist/wasm', join(into, 'dist/wasm'), { recursive: true });
  symlinkSync(resolve('node_modules'), join(into, 'node_modules'), 'junction');
}

function build(cwd: string): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd, stdio: 'inherit' });
}

function quickSuite(cwd: string, filter = ''): SuiteReport {
  const command = [
    'dist/texkiln.cjs',
    'verify',
    '--suite',
    '--quick',
    '--bail',
    '--json',
    '--filter',
    filter,
  ];
  const { stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
  const report = JSON.parse(stdout || '{}') as Partial<SuiteReport>;
  if (!report.cases) throw new Error(`the suite did not run: ${stderr}`);
  return report as SuiteReport;
}

/** Only wrong texels count: a fault that does not compile shows nothing about the suite. */
function isCaught(copy: string, fault: Fault): boolean {
  const path = join(copy, fault.file);
  const original = readFileSync(path, 'utf8');
  writeFileSync(path, withFault(original, fault));
  build(copy);
  const first = quickSuite(copy, fault.suspects);
  const { cases } = first.status === 'fail' ? first : quickSuite(copy);
  writeFileSync(path, original);
  const failed = cases.find(({ status }) => status === 'fail');
  const broken = cases.find(({ status }) => status === 'error');
  if (failed) console.log(`caught  ${fault.name}: ${failed.name}`);
  else console.log(broken ? `BROKEN  ${fault.name}: ${broken.message}` : `MISSED  ${fault.name}`);
  return failed !== undefined;
}

const words = process.argv.slice(2);
const faults = FAULTS.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (faults.length === 0) throw new Error(`no fault's name holds ${words.join(' or ')}`);
for (const fault of faults) withFault(readFileSync(fault.file, 'utf8'), fault);

const copy = mkdtempSync(join(tmpdir(), 'texkiln-faults-'));
try {
  copyProject(copy);
  const caught = faults.filter((fault) => isCaught(copy, fault));
  build(copy);
  if (quickSuite(copy).status !== 'pass') throw new Error('the quick suite also fails without any fault');
  console.log(`${caught.length} of ${faults.length} faults were caught`);
  if (caught.length < faults.length) process.exitCode = 1;
} finally {
  rmSync(copy, { recursive: true, force: true });
}
