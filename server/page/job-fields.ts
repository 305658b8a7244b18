// A field for each option of an operation.

import { byId, element } from './elements.ts';
import type { OperationSchema, Parameter } from './operations.ts';

export type Control = HTMLInputElement | HTMLSelectElement;

/** These stand above the result. */
export const COMPRESSION_OPTIONS = ['preset', 'format', 'encode', 'quality', 'effort'];
/** This many of an operation's own options are in view, with these others. */
const OWN_IN_VIEW = 6;
const ALWAYS_IN_VIEW = ['alphaCutoff', 'role', 'target', 'container'];

/** A part's field is used again by the next operation that takes the part, so that it keeps its file. */
const partFields = new Map<string, HTMLElement>();

function controlFor({ name, description, schema }: Parameter): Control {
  // Only a default of one word fits in a field. The hint has the others.
  const unset = /Default: (\S+)\.$/.exec(description)?.[1] ?? 'default';
  const choices = schema.type === 'boolean' ? ['true', 'false'] : schema.enum;
  if (!choices) {
    const placeholder = name === 'quality' ? `${schema.minimum} to ${schema.maximum}` : unset;
    return element('input', { name, type: 'text', placeholder, spellcheck: false });
  }
  const options = choices.map((choice) => new Option(choice));
  return element(
    'select',
    { name },
    new Option(unset === 'default' ? unset : `${unset} (default)`, ''),
    ...options,
  );
}

/** Two operations may mean different things by one name, as `mips` and `brdf` do by `size`. */
function accepts({ schema: { type, enum: choices } }: Parameter, value: string): boolean {
  if (choices) return choices.includes(value);
  return (type !== 'integer' && type !== 'number') || Number.isFinite(Number(value));
}

function field(label: string, description: string, control: Control): HTMLElement {
  Object.assign(control, { title: description, ariaLabel: label });
  control.setAttribute('form', 'job');
  control.addEventListener('focus', () => (byId('hint').textContent = description));
  return element('label', { className: 'field' }, label, control);
}

function partField([name, description]: [string, string]): HTMLElement {
  if (!partFields.has(name))
    partFields.set(name, field(`${name} file`, description, element('input', { name, type: 'file' })));
  return partFields.get(name)!;
}

/** Each field starts with its value in `values`, if it can take that. */
export function showFields(
  operation: OperationSchema,
  all: OperationSchema[],
  values: Map<string, string>,
): void {
  const isOwn = ({ name }: Parameter): boolean =>
    all.filter((other) => other.parameters.some((parameter) => parameter.name === name)).length <=
    all.length * 0.6;
  const optionField = (parameter: Parameter): HTMLElement => {
    const control = controlFor(parameter);
    const value = values.get(parameter.name);
    if (value && accepts(parameter, value)) control.value = value;
    return field(parameter.name, parameter.description, control);
  };
  const named = (name: string): Parameter[] =>
    operation.parameters.filter((parameter) => parameter.name === name);
  const listed = operation.parameters.filter(
    ({ name }) => name !== 'verify' && !COMPRESSION_OPTIONS.includes(name),
  );
  const inView = new Set([...listed.filter(isOwn).slice(0, OWN_IN_VIEW), ...ALWAYS_IN_VIEW.flatMap(named)]);
  byId('about-operation').textContent = `${operation.summary}.`;
  byId('hint').textContent = '';
  byId('compression').replaceChildren(...COMPRESSION_OPTIONS.flatMap(named).map(optionField));
  byId('main-options').replaceChildren(
    ...[...inView].map(optionField),
    ...Object.entries(operation.parts).map(partField),
  );
  byId('more-options').replaceChildren(
    ...listed.filter((parameter) => !inView.has(parameter)).map(optionField),
  );
}
