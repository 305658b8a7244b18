import { describe, expect, test } from 'vitest';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';
import { runScript } from '../support/run-script.ts';

const DOCTOR = `
  import { Command } from 'commander';
  import { addDoctorCommand } from './cli/doctor.ts';
  const program = new Command();
  addDoctorCommand(program);
  await program.parseAsync(['doctor', ...process.argv.slice(1)], { from: 'user' });`;

describe('doctor', () => {
  test('reports the adapter that the engine opens', async () => {
    const { description, software } = await openAdapter();
    expect(JSON.parse(runScript(DOCTOR, {}, ['--json']).stdout)).toMatchObject({
      node: process.versions.node,
      gpu: { available: true, description, software },
      auto: software ? 'cpu' : 'gpu',
    });
    expect(runScript(DOCTOR).stdout).toContain(`adapter  ${description}`);
  });

  test('fetches nothing where there is an adapter', () => {
    const { status, stderr } = runScript(DOCTOR, {}, ['--install-driver']);
    expect(stderr).toContain('nothing was fetched');
    expect(status).toBe(0);
  });

  test.runIf(process.platform === 'linux')('succeeds without an adapter, and says why there is none', () => {
    const { status, stdout } = runScript(DOCTOR, { VK_DRIVER_FILES: '/nowhere/icd.json' }, ['--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      gpu: { available: false, reason: expect.stringContaining('VK_DRIVER_FILES') },
      auto: 'cpu',
    });
    expect(status).toBe(0);
  });
});
