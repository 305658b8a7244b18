import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';
import { installSoftwareDriver } from '../../engine/backends/gpu/software-driver.ts';

async function ensureAdapter() {
  try {
    return await openAdapter();
  } catch {
    console.log("No WebGPU adapter: fetching the distribution's software driver.");
    await installSoftwareDriver();
    return openAdapter();
  }
}

/** AWS's provider chain must find neither the developer's credentials nor a cloud's metadata address. */
function hideCloudCredentials() {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
  Object.assign(process.env, {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  });
}

export default async function setUp() {
  // Tests that follow a server's log expect one process, however many cores there are.
  process.env.TEXKILN_PROCESSES ??= '1';
  hideCloudCredentials();
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
  // Without an adapter the tests that need none still run, and the GPU tests fail.
  await ensureAdapter().then(
    ({ description }) => console.log(`GPU tests run on ${description}.`),
    (error) => console.error(`GPU tests will fail: ${error.message}`),
  );
}
