import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { installSoftwareDriver } from '../../engine/backends/gpu/software-driver.ts';
import { runScript } from '../support/run-script.ts';

const OPEN = `
  import { openAdapter } from './engine/backends/gpu/dawn.ts';
  console.log((await openAdapter()).description);`;

describe.runIf(existsSync('/etc/debian_version'))('the software driver', () => {
  let scratch;
  let driver;

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), 'texkiln driver '));
    vi.stubEnv('XDG_CACHE_HOME', join(scratch, 'cache'));
    [driver] = await Promise.all([installSoftwareDriver(), installSoftwareDriver()]);
  });

  afterAll(() => {
    vi.unstubAllEnvs();
    rmSync(scratch, { recursive: true, force: true });
  });

  test('is installed once by two runs at a time, with nothing left over', () => {
    expect(readdirSync(dirname(driver.folder))).toEqual([basename(driver.folder)]);
  });

  test('is accepted by Dawn', () => {
    const { stdout, stderr } = runScript(OPEN, { VK_DRIVER_FILES: driver.manifest });
    expect(stdout, stderr).toMatch(/swiftshader|llvmpipe/);
  });

  test.each(['cached', 'system'])("does not hide the system's drivers under the %s loader", (loader) => {
    // The fetched driver plays the system's, and the cache holds the same loader with a driver that cannot load.
    const home = mkdtempSync(join(scratch, 'home-'));
    const { ICD, ...manifest } = JSON.parse(readFileSync(driver.manifest, 'utf8'));
    const write = (path, library_path) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify({ ...manifest, ICD: { ...ICD, library_path } }));
    };
    const cache = join(home, 'texkiln', basename(driver.folder));
    write(join(home, 'vulkan/icd.d/system.json'), join(driver.folder, ICD.library_path));
    write(join(cache, 'icd.json'), './missing.so');
    for (const name of readdirSync(driver.folder).filter((each) => each.includes('.so'))) {
      writeFileSync(join(cache, name), readFileSync(join(driver.folder, name)));
    }
    const env = {
      XDG_CACHE_HOME: home,
      XDG_DATA_HOME: home,
      LD_LIBRARY_PATH: loader === 'system' ? driver.folder : '',
    };
    const { status, stderr } = runScript(OPEN, env);
    expect(status, stderr).toBe(0);
  });

  test('that the distribution lacks gives a clear error, and leaves nothing behind', async () => {
    vi.stubEnv('XDG_CACHE_HOME', join(scratch, 'empty'));
    const source = { package: 'texkiln-no-such-package', library: 'none.so', selfContained: true };
    await expect(installSoftwareDriver([source])).rejects.toMatchObject({
      code: 'backend-unavailable',
      message: expect.stringMatching(/could not fetch.*use the cpu backend/s),
    });
    expect(readdirSync(join(scratch, 'empty/texkiln'))).toEqual([]);
  });
});
