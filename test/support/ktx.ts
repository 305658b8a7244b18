import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { read, type KTX2Container } from 'ktx-parse';

const BINARY = process.platform === 'win32' ? 'windows/ktx.exe' : `${process.platform}/ktx`;

/** The path of Khronos's `ktx` program. */
export const KTX = fileURLToPath(new URL(`../../node_modules/ktx2tools/bin/${BINARY}`, import.meta.url));

/** The validator's note on any key that the specification does not define. */
const CUSTOM_KEY = 7010;

/** Backends often write the same file, and a large process is slow to start a program. */
const validated = new Set<string>();

/** Throws unless `ktx validate` has no error or warning about the file, and returns what ktx-parse reads. */
export function validKtx2(bytes: Uint8Array, { gltf = false } = {}): KTX2Container {
  const key = `${gltf} ${createHash('sha256').update(bytes).digest('hex')}`;
  if (validated.has(key)) return read(bytes);
  const run = spawnSync(KTX, ['validate', ...(gltf ? ['--gltf-basisu'] : []), '--format', 'json', '-'], {
    input: bytes,
    encoding: 'utf8',
  });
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
  validated.add(key);
  return read(bytes);
}

/** The file that `ktx create` makes of these pictures. */
export function createdByKtx(flags: string, ...pictures: Uint8Array[]): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), 'texkiln-ktx-'));
  try {
    const names = pictures.map((picture, index) => `${index}.${picture[1] === 0x50 ? 'png' : 'exr'}`);
    for (const [index, name] of names.entries()) writeFileSync(join(cwd, name), pictures[index]);
    execFileSync(KTX, ['create', '--threads', '1', ...flags.split(' '), ...names, 'made.ktx2'], {
      cwd,
      stdio: 'pipe',
    });
    return readFileSync(join(cwd, 'made.ktx2'));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
