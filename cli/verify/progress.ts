import type { CaseResult } from '../../engine/internal.ts';
import { bar, canRedraw, CLEAR_LINE } from '../terminal.ts';

const BAR_CELLS = 30;
const REDRAW_MS = 100;
/** In a log, a line at every tenth of the cases, and often enough that a CI job does not look hung. */
const LOG_MS = 20_000;
const LISTED_FAILURES = 50;

interface Screen {
  isTTY?: boolean;
  write(text: string): unknown;
}

/** A bar on a terminal, plain lines elsewhere. Failures are shown as they come. */
export function showProgress(
  screen: Screen,
  env: NodeJS.ProcessEnv,
): (result: CaseResult, done: number, total: number) => void {
  const live = canRedraw(screen, env);
  const clear = live ? CLEAR_LINE : '';
  let failures = 0;
  let shownAt = performance.now();
  return ({ name, status, message }, done, total) => {
    if (status !== 'pass' && ++failures <= LISTED_FAILURES)
      screen.write(`${clear}${status}: ${name}: ${message}\n`);
    const tenth = Math.floor((10 * done) / total) > Math.floor((10 * (done - 1)) / total);
    if (!tenth && performance.now() - shownAt < (live ? REDRAW_MS : LOG_MS)) return;
    shownAt = performance.now();
    const count = `${done}/${total} cases, ${failures} failed`;
    if (live) screen.write(done < total ? `${clear}${bar(done, total, BAR_CELLS)} ${count}` : clear);
    else screen.write(`${count}\n`);
  };
}
