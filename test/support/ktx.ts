import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { read, type KTX2Container } from 'ktx-parse';

const BINARY = process.platform === 'win32' ? 'windows/ktx.exe' : `${process.platform}/ktx`;

/** The path of Khronos's `ktx` program. */
export const KTX = fileURLToPath(new URL(`../../node_modules/ktx2tools/bin/${BINARY}`, import.meta.url));

/** The validator's note on any key that the specification does not define. */
const CUSTOM_KEY = 7010;

/** Throws unless `ktx validate` has no error or warning about the file, and returns what ktx-parse reads. */
export function validKtx2(bytes: Uint8Array): KTX2Container {
  const run = spawnSync(KTX, ['validate', '--format', 'json', '-'], { input: bytes, encoding: 'utf8' });
  if (!run.stdout) throw new Error(`ktx validate gave no verdict: ${run.stderr}`, { cause: run.error });
  const { messages } = JSON.parse(run.stdout) as {
    messages: { id: number; message: string; details: string }[];
  };
  const faults = messages.filter(({ id, details }) => id !== CUSTOM_KEY || !/"texkiln/i.test(details));
  if (faults.length > 0) {
    throw new Error(
      faults.map(({ id, message, details }) => `ktx validate ${id}: ${message} ${details}`).join('\n'),
    );
  }
  return read(bytes);
}
