import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Contender } from '../comparison.ts';

const SCRIPT = fileURLToPath(new URL('convolve-torch.py', import.meta.url));
const INPUTS = 4;
const REPEATS = 64;

export interface Torch {
  contenders: Contender[];
  close(): void;
}

/** PyTorch's periodic convolution of one channel, timed by CUDA events. Nothing where python3 lacks it. */
export function openTorch(size: number, side: number): Torch | undefined {
  if (spawnSync('python3', ['-c', 'import torch; assert torch.cuda.is_available()']).status !== 0)
    return undefined;
  const python = spawn('python3', [SCRIPT, ...[size, side, INPUTS, REPEATS].map(String)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // A script that has failed shows as the end of its output.
  python.stdin.on('error', () => {});
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();

  const contender = (name: string, spectrum: 'fresh' | 'kept'): Contender => {
    const sample = async (): Promise<number> => {
      python.stdin.write(`${spectrum}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${SCRIPT} failed`);
      return Number(line.value);
    };
    return { name, sample, check: () => sample().then(() => {}) };
  };
  return {
    contenders: [contender('torch.fft', 'fresh'), contender("torch.fft, kernel's spectrum kept", 'kept')],
    close: () => void python.stdin.end(),
  };
}
