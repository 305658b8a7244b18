// The fields of an operation, and the job that they spell.

import { byId, element } from './elements.ts';
import type { OperationSchema, Parameter } from './operations.ts';

export interface FilledJob {
  op: string;
  /** As text, which the server reads as it does a query. */
  options: Record<string, string>;
  parts: Record<string, File>;
}

type Control = HTMLInputElement | HTMLSelectElement;

/** This many of an operation's own options are in view, with these shared ones. */
const OWN_IN_VIEW = 6;
const SHARED_IN_VIEW = ['role', 'preset', 'format', 'container'];

function controlFor({ name, description, schema }: Parameter): Control {
  // Only a default of one word fits in a field. The hint has the others.
  const unset = /Default: (\S+)\.$/.exec(description)?.[1] ?? 'default';
  const choices = schema.type === 'boolean' ? ['true', 'false'] : schema.enum;
  if (!choices) return element('input', { name, type: 'text', placeholder: unset, spellcheck: false });
  const options = choices.map((choice) => new Option(choice));
  return element(
    'select',
    { name },
    new Option(unset === 'default' ? unset : `${unset} (default)`, ''),
    ...options,
  );
}

function field(label: string, description: string, control: Control): HTMLElement {
  Object.assign(control, { title: description, ariaLabel: label });
  control.addEventListener('focus', () => (byId('hint').textContent = description));
  return element('label', { className: 'field' }, label, control);
}

export function showFields({ summary, parameters, parts }: OperationSchema, all: OperationSchema[]): void {
  const isOwn = ({ name }: Parameter): boolean =>
    all.filter((other) => other.parameters.some((parameter) => parameter.name === name)).length <=
    all.length * 0.6;
  const listed = parameters.filter(({ name }) => name !== 'verify');
  const inView = new Set([
    ...listed.filter(isOwn).slice(0, OWN_IN_VIEW),
    ...listed.filter(({ name }) => SHARED_IN_VIEW.includes(name)),
  ]);
  const optionField = (parameter: Parameter): HTMLElement =>
    field(parameter.name, parameter.description, controlFor(parameter));
  const partFields = Object.entries(parts).map(([name, description]) =>
    field(`${name} file`, description, element('input', { name, type: 'file' })),
  );
  byId('about-operation').textContent = `${summary}.`;
  byId('hint').textContent = '';
  byId('main-options').replaceChildren(...[...inView].map(optionField), ...partFields);
  byId('more-options').replaceChildren(
    ...listed.filter((parameter) => !inView.has(parameter)).map(optionField),
  );
}

export function readJob(): FilledJob {
  const job: FilledJob = { op: byId('operation', HTMLSelectElement).value, options: {}, parts: {} };
  for (const [name, value] of new FormData(byId('job', HTMLFormElement))) {
    if (typeof value !== 'string') {
      if (value.name) job.parts[name] = value;
    } else if (value.trim()) {
      job.options[name] = value.trim();
    }
  }
  if (byId('verify', HTMLInputElement).checked) job.options.verify = 'true';
  return job;
}
