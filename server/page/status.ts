// The line that says what the page is doing.

import { byId, show } from './elements.ts';
import { bytesText } from './numbers.ts';
import type { Progress } from './service.ts';

const bar = byId('progress', HTMLProgressElement);

export function waitText(seconds: number): string {
  return `The server is busy. Waiting ${Math.max(Math.round(seconds), 1)} s to try again…`;
}

/** `task` is what the server is asked to do, such as "Running mips". */
export function showProgress(task: string, progress: Progress): void {
  byId('working').hidden = false;
  bar.removeAttribute('value');
  if (progress.stage === 'wait') return show('status', waitText(progress.seconds));
  if (progress.stage === 'run') return show('status', `${task}…`);
  bar.value = progress.sent / progress.total;
  show('status', `Uploading ${bytesText(progress.sent)} of ${bytesText(progress.total)}…`);
}

export function showIdle(text: string): void {
  byId('working').hidden = true;
  show('status', text);
}
