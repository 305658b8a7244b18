// What `verify` adds to a job: to the command's CPU time, and to the time that a running engine takes.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createEngine } from '../../engine/index.ts';
import { cpuTime, wallTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { CONTENT_NAMES, image, png, type Content } from '../images.ts';

const SIDE = 4096;

/** Runs before the command, and prints the microseconds that all its threads have taken. */
const METER = `process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  require('node:fs').writeSync(2, 'cpu ' + (user + system));
});`;

async function openCommand(content: Content): Promise<Contest> {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const [meter, input, output] = ['meter.cjs', 'in.png', 'out.ktx2'].map((name) => join(folder, name));
  writeFileSync(meter, METER);
  writeFileSync(input, await png(image(content, SIDE, SIDE)));
  const command = (name: string, flags: string[]): Contender => {
    const run = (): Promise<{ stdout: string; stderr: string }> => {
      rmSync(output, { force: true });
      return promisify(execFile)(process.execPath, [
        '-r',
        meter,
        'dist/texkiln.cjs',
        'mips',
        input,
        '-o',
        output,
        ...flags,
      ]);
    };
    return {
      name,
      check: async () => assert.equal((await run()).stdout.includes('verify pass\n'), flags.length > 0),
      sample: async () => Number(/cpu (\d+)$/.exec((await run()).stderr)![1]) / 1000,
    };
  };
  return {
    method: 'CPU time of the process, over all its threads, PNG file to KTX2 file',
    baselines: ['texkiln mips'],
    contenders: [command('texkiln mips --verify', ['--verify']), command('texkiln mips', [])],
    close: () => rmSync(folder, { recursive: true }),
  };
}

async function openEngine(content: Content, clock: 'wall' | 'CPU'): Promise<Contest> {
  const file = await png(image(content, SIDE, SIDE));
  const engine = await createEngine();
  const job = (name: string, verify: boolean): Contender => {
    const run = async (): Promise<string | undefined> => {
      const result = await engine.run({ op: 'mips', verify }, [file]);
      result.release();
      return result.report.verify?.status;
    };
    return {
      name,
      check: async () => assert.equal(await run(), verify ? 'pass' : undefined),
      sample: () => (clock === 'wall' ? wallTime : cpuTime)(run),
    };
  };
  return {
    method: `${clock} time of a job on an engine that is open, PNG bytes to KTX2 bytes`,
    baselines: ['mips'],
    contenders: [job('mips, verified', true), job('mips', false)],
    notes: ([verified, plain]) =>
      plain ? [`verifying takes ${Math.round(verified.medianMs - plain.medianMs)} ms`] : [],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = CONTENT_NAMES.flatMap((content) => [
  { name: `verify/command/${SIDE}x${SIDE}/${content}`, open: () => openCommand(content) },
  { name: `verify/engine-wall/${SIDE}x${SIDE}/${content}`, open: () => openEngine(content, 'wall') },
  { name: `verify/engine-cpu/${SIDE}x${SIDE}/${content}`, open: () => openEngine(content, 'CPU') },
]);
