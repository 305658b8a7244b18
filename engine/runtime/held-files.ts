// Windows refuses to rename a file, or to replace one, while another program has it open. A virus scanner or an indexer
// opens every new file for a moment.

import { setTimeout } from 'node:timers/promises';

const HELD_CODES = ['EPERM', 'EACCES', 'EBUSY'];
/** Other systems give these codes only for lasting faults. */
const PATIENCE_MS = process.platform === 'win32' ? 10_000 : 0;
const LONGEST_PAUSE_MS = 250;

/** Tries `rename` again, after longer and longer pauses, while the file seems to be held. */
export async function whileHeld(rename: () => void | Promise<void>, patienceMs = PATIENCE_MS): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (let pause = 5; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await rename();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!HELD_CODES.includes(code) || performance.now() >= deadline) throw error;
    }
    await setTimeout(pause);
  }
}
