// The job that the form spells, and what a change to the form sets off.

import { byId } from './elements.ts';
import { COMPRESSION_OPTIONS, type Control, showFields } from './job-fields.ts';
import type { OperationSchema } from './operations.ts';

export interface FilledJob {
  op: string;
  /** As text, which the server reads as it does a query. */
  options: Record<string, string>;
  images: File[];
  parts: Record<string, File>;
}

export interface FormEvents {
  /** The job should run now. */
  onRun(): void;
  /** The form may spell another job than before. */
  onEdit(): void;
}

const form = byId('job', HTMLFormElement);
const choice = byId('operation', HTMLSelectElement);
const picker = byId('files', HTMLInputElement);
/** What has been given for each option, under any operation. */
const values = new Map<string, string>();
let images: File[] = [];
let takesImages = true;

export function readJob(): FilledJob {
  const job: FilledJob = { op: choice.value, options: {}, images: takesImages ? images : [], parts: {} };
  for (const [name, value] of new FormData(form)) {
    if (typeof value !== 'string') {
      if (value.name) job.parts[name] = value;
    } else if (value.trim()) {
      job.options[name] = value.trim();
    }
  }
  if (byId('verify', HTMLInputElement).checked) job.options.verify = 'true';
  return job;
}

/** A file that was chosen again counts as another, since it may have been edited. */
export function isSameJob(one: FilledJob, other: FilledJob): boolean {
  const [spelling, otherSpelling] = [one, other].map((job) => JSON.stringify(job));
  const [files, otherFiles] = [one, other].map((job) => [...job.images, ...Object.values(job.parts)]);
  return spelling === otherSpelling && files.every((file, index) => file === otherFiles[index]);
}

function lacksImages(): boolean {
  return takesImages && images.length === 0;
}

/** So that no option acts unseen. */
function countFoldedOptions(): void {
  const set = [...byId('more-options').querySelectorAll<Control>('[name]')].filter(({ value }) =>
    value.trim(),
  );
  byId('more-set').textContent = set.length > 0 ? `: ${set.map(({ name }) => name).join(', ')}` : '';
}

function listenForImages(events: FormEvents): void {
  function take(files: FileList | null | undefined): void {
    if (!files?.length) return;
    images = [...files];
    byId('file-names').textContent = images.map(({ name }) => name).join(', ');
    // So that choosing the same file again, after it was edited, counts as a change.
    picker.value = '';
    events.onRun();
  }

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
  // Some may have been chosen while the page loaded.
  take(picker.files);
}

export function openForm(operations: OperationSchema[], events: FormEvents): void {
  function edited(): void {
    countFoldedOptions();
    events.onEdit();
  }

  function chooseOperation(): void {
    const operation = operations[choice.selectedIndex];
    takesImages = operation.takesImages;
    byId('drop').hidden = !takesImages;
    showFields(operation, operations, values);
    edited();
  }

  choice.append(...operations.map(({ op }) => new Option(op)));
  choice.addEventListener('change', chooseOperation);
  chooseOperation();
  // The fields above the result belong to the form, but lie outside it.
  document.addEventListener('input', ({ target }) => {
    const control = target as Control;
    if (control.form !== form) return;
    if (control.name) values.set(control.name, control.value);
    edited();
  });
  document.addEventListener('change', ({ target }) => {
    if (COMPRESSION_OPTIONS.includes((target as Control).name) && !lacksImages()) events.onRun();
  });
  byId('clear').addEventListener('click', () => {
    values.clear();
    for (const control of form.elements as Iterable<Control>) if (control.name) control.value = '';
    edited();
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (lacksImages()) picker.click();
    else events.onRun();
  });
  listenForImages(events);
}
