import { refuse } from '../core/errors.ts';
import { identity } from './file-identity.ts';
import { STANDARD_STREAM } from './input-files.ts';

/** Refuses, before any work, an output that would replace an input or another output, or mix with the report. */
export function checkOutputs(outputs: (string | undefined)[], inputs: string[]): void {
  const taken = new Set(inputs.map(identity));
  for (const path of outputs.filter((output) => output !== undefined)) {
    if (path === STANDARD_STREAM || path === '') refuse('standard output holds the report; name a file');
    if (taken.has(identity(path)))
      refuse(`${path} is named twice, and would be overwritten; choose another file`);
    taken.add(identity(path));
  }
}
