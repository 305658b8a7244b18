import { spawnSync } from 'node:child_process';

/** Runs module code in a process of its own, for what a process decides once, such as its Vulkan loader. */
export function runScript(code, env = {}, args = []) {
  return spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', code, '--', ...args], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    timeout: 120_000,
  });
}
