// A job's way through the page: run it, show its figures, then fetch its texels and show those.

import type { Result } from '../../engine/types.ts';
import { byId, show } from './elements.ts';
import { showError, showReport } from './findings.ts';
import { type FilledJob, isSameJob, openForm, readJob } from './job-form.ts';
import { fetchOperations } from './operations.ts';
import { type Preview, showPreview } from './preview.ts';
import { jobRunner, type RunJob } from './service.ts';
import { sourceJob } from './source-job.ts';
import { hideStatistics, showStatistics } from './statistics.ts';
import { showIdle, showProgress } from './status.ts';
import { showSummary } from './summary.ts';
import { lastStep, plainTexture, textureOf } from './texture.ts';

const apiKey = byId('api-key', HTMLInputElement);
let running: { job: FilledJob; controller: AbortController } | undefined;
/** The job whose result is on the page. */
let shown: FilledJob | undefined;

function markIfOld(): void {
  const isOld = shown !== undefined && !isSameJob(shown, readJob());
  byId('result').classList.toggle('old', isOld);
  byId('old').hidden = !isOld || running !== undefined;
}

function hidePreview(): void {
  byId('viewer').hidden = true;
  show('coverage');
  hideStatistics();
}

function hideResult(): void {
  shown = undefined;
  for (const id of ['summary', 'warnings', 'preview-note', 'verdict', 'command', 'report'])
    byId(id).hidden = true;
  hidePreview();
}

async function fetchPreview(
  job: FilledJob,
  result: Result,
  runner: (task: string) => RunJob,
): Promise<Preview> {
  const { report } = result;
  const texture = await textureOf(result, runner('Decoding the file'));
  const spec = sourceJob({ op: job.op, ...job.options }, report);
  if (!spec) return { report, texture };
  try {
    const source = await runner('Making the uncompressed levels')(spec, job.images, job.parts);
    return { report, texture, source: plainTexture(source) };
  } catch (error) {
    if ((error as Error).name === 'AbortError') throw error;
    show('preview-note', `The source cannot be shown beside the result: ${(error as Error).message}`);
    return { report, texture };
  }
}

async function runAndShow(job: FilledJob, signal: AbortSignal): Promise<string> {
  const runner = (task: string): RunJob =>
    jobRunner(apiKey.value, signal, (progress) => showProgress(task, progress));
  const result = await runner(`Running ${job.op}`)({ op: job.op, ...job.options }, job.images, job.parts);
  const { report } = result;
  shown = job;
  markIfOld();
  show('preview-note');
  showSummary(job, result, apiKey.value !== '');
  showReport(report);
  if (report.levels.length === 0) {
    hidePreview();
    if (lastStep(report).op === 'stats') showStatistics(report);
  } else {
    // The last picture keeps its place until the new one has come.
    byId('result').classList.add('decoding');
    try {
      showPreview(await fetchPreview(job, result, runner));
    } catch (error) {
      hidePreview();
      signal.throwIfAborted();
      show('preview-note', `The result is whole, but cannot be shown: ${(error as Error).message}`);
    } finally {
      byId('result').classList.remove('decoding');
    }
  }
  return `Done, on the ${report.backend} backend.`;
}

function finish(status: string): void {
  running?.controller.abort();
  running = undefined;
  showIdle(status);
  markIfOld();
}

async function run(): Promise<void> {
  const job = readJob();
  // Enter in a field is both a change and a submit.
  if (running && isSameJob(running.job, job)) return;
  running?.controller.abort();
  running = { job, controller: new AbortController() };
  const { signal } = running.controller;
  show('error');
  markIfOld();
  // On a phone the result lies below the form.
  byId('controls').scrollIntoView();
  try {
    finish(await runAndShow(job, signal));
  } catch (error) {
    if (signal.aborted) return;
    hideResult();
    finish(`${job.op} failed.`);
    showError(error);
  }
}

byId('cancel').addEventListener('click', () => finish('Cancelled.'));
try {
  openForm(await fetchOperations(), { onRun: () => void run(), onEdit: markIfOld });
} catch (error) {
  showError(error);
}
