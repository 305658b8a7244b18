import { TexkilnError } from '../core/errors.ts';
import type { Input } from '../engine/types.ts';

/** What the library takes, or a Blob or File, which need not be in memory. */
export type ClientInput = Input | Blob;

function append(form: FormData, field: string, input: ClientInput): void {
  if (input instanceof Blob) return form.append(field, input, (input as Partial<File>).name ?? '');
  const { name = '', bytes } = input instanceof Uint8Array ? { name: '', bytes: input } : { ...input };
  if (!(bytes instanceof Uint8Array)) {
    throw new TexkilnError(
      'bad-request',
      "an input is a file's bytes in a Uint8Array, { name, bytes } or a Blob; read the file first",
    );
  }
  form.append(field, new Blob([bytes as Uint8Array<ArrayBuffer>]), name);
}

/** JSON would turn NaN into null, which means "not set". As text, the server refuses it. */
function spelledOut(_name: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

/** The spec goes first, so that a bad one is refused before the files are read. */
export function formOf(
  spec: unknown,
  inputs: readonly ClientInput[],
  parts: Record<string, ClientInput> = {},
): FormData {
  if (!Array.isArray(inputs))
    throw new TexkilnError('bad-request', 'a job takes a list of inputs: give [bytes]');
  const form = new FormData();
  form.append('spec', JSON.stringify(spec, spelledOut));
  for (const input of inputs as ClientInput[]) append(form, 'image', input);
  for (const [name, input] of Object.entries(parts)) append(form, name, input);
  return form;
}
