import { createClient, type Result } from '../../client/index.ts';
import { curlLine } from './curl.ts';
import { byId, show, sizeText } from './elements.ts';
import { showError, showReport } from './findings.ts';
import { type FilledJob, readJob, showFields } from './job-form.ts';
import { showLevels } from './levels.ts';
import { fetchOperations } from './operations.ts';
import { previewOf, type Rerun } from './preview.ts';
import { showStatistics } from './statistics.ts';

const RESULT_PARTS = [
  'download',
  'error',
  'warnings',
  'viewer',
  'preview-note',
  'statistics',
  'verdict',
  'command',
  'report',
];

const base = new URL('.', location.href);
const picker = byId('files', HTMLInputElement);
const download = byId('download', HTMLAnchorElement);
let dropped: File[] = [];
let takesImages = true;
let running = new AbortController();

/** Never the name of an input, which curl would overwrite. */
function outputName({ report }: Result, images: File[], parts: File[]): string {
  const extension = report.levels.length > 0 ? (report.options.container as string) : 'json';
  const stem = images[0]?.name.replace(/(?<=.)\.[^.]*$/, '') ?? report.op;
  const plain = `${stem}.${extension}`;
  const taken = [...images, ...parts].some(({ name }) => name.toLowerCase() === plain.toLowerCase());
  return taken ? `${stem}.${report.op}.${extension}` : plain;
}

function summaryOf({ report: { levels, format, backend }, byteLength }: Result): string {
  const [first] = levels;
  const shape = first && [
    sizeText(first),
    format,
    `${levels.length} ${levels.length === 1 ? 'level' : 'levels'}`,
  ];
  return [...(shape ?? []), `${byteLength.toLocaleString('en')} bytes`, `backend ${backend}`].join(' · ');
}

function showResult(
  { op, options, parts }: FilledJob,
  images: File[],
  result: Result,
  withKey: boolean,
): void {
  const output = outputName(result, images, Object.values(parts));
  byId('status').textContent = `${output} · ${summaryOf(result)}`;
  const file = new Blob([...result.chunks()] as BlobPart[], { type: result.contentType });
  Object.assign(download, { href: URL.createObjectURL(file), download: output, hidden: false });
  showReport(result.report);

  const url = new URL(`v1/${op}`, base);
  url.search = new URLSearchParams(options).toString();
  const files = [...images.map((image) => ['image', image] as const), ...Object.entries(parts)];
  show('curl', curlLine({ url, files: files.map(([part, { name }]) => [part, name]), output, withKey }));
  byId('command').hidden = false;
}

/** Ends the last job, and takes down what it showed. */
function restart(status: string): AbortSignal {
  running.abort();
  running = new AbortController();
  URL.revokeObjectURL(download.href);
  for (const id of [...RESULT_PARTS, 'cancel']) byId(id).hidden = true;
  byId('status').textContent = status;
  return running.signal;
}

async function run(): Promise<void> {
  if (takesImages && dropped.length === 0) return picker.click();
  const images = takesImages ? dropped : [];
  const job = readJob();
  const signal = restart(`Running ${job.op}…`);
  byId('cancel').hidden = false;
  try {
    const apiKey = byId('api-key', HTMLInputElement).value;
    const client = createClient({ url: base, apiKey });
    const runWith: Rerun = (changes) =>
      client.run({ op: job.op, ...job.options, ...changes }, images, { parts: job.parts, signal });
    const result = await runWith({});
    showResult(job, images, result, apiKey !== '');
    if (job.op === 'stats') showStatistics('Statistics of layer 0', result.report);
    if (result.report.levels.length > 0)
      showLevels(await previewOf(result, client, runWith, signal), client, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!download.hidden)
      show('preview-note', `The result is whole, but cannot be shown: ${(error as Error).message}`);
    else {
      byId('status').textContent = `${job.op} failed.`;
      showError(error);
    }
  }
  byId('cancel').hidden = true;
}

function take(files: FileList | null | undefined): void {
  if (!files?.length) return;
  dropped = [...files];
  byId('file-names').textContent = dropped.map(({ name }) => name).join(', ');
  // So that choosing the same file again, after it was edited, counts as a change.
  picker.value = '';
  void run();
}

function listen(): void {
  byId('job').addEventListener('submit', (event) => {
    event.preventDefault();
    void run();
  });
  byId('cancel').addEventListener('click', () => restart('Cancelled.'));
  picker.addEventListener('change', () => take(picker.files));
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      document.body.classList.toggle('dragging', type === 'dragover');
      // A part's own field takes what is dropped on it.
      if ((event.target as Element).matches?.('input[type=file][name]')) return;
      event.preventDefault();
      if (type === 'drop') take(event.dataTransfer?.files);
    });
  }
}

try {
  const operations = await fetchOperations();
  const choice = byId('operation', HTMLSelectElement);
  choice.append(...operations.map(({ op }) => new Option(op)));
  const choose = (): void => {
    const operation = operations[choice.selectedIndex];
    takesImages = operation.takesImages;
    byId('drop').hidden = !takesImages;
    showFields(operation, operations);
  };
  choice.addEventListener('change', choose);
  choose();
  listen();
  take(picker.files);
} catch (error) {
  showError(error);
}
