// Jobs on a server, worded as if they had run here.

import { createClient } from '../client/index.ts';
import { TexkilnError } from '../core/errors.ts';
import type { Engine, Input } from '../engine/index.ts';

/** What is left of a path after a form has escaped it and the server has dropped its folders. */
function nameOnServer(path: string): string {
  return path.replace(/^.*[\\/]/s, '').replaceAll(/["\r\n]/g, encodeURIComponent);
}

/** Each file's path, by the name that it is sent under. */
type Paths = Map<string, string>;

/** The files under names that tell them apart without their folders. */
function renamed(inputs: readonly Input[]): [inputs: Input[], Paths] {
  const paths: Paths = new Map();
  const sent = inputs.map((input, index) => {
    if (input instanceof Uint8Array || !input.name) return input;
    let name = nameOnServer(input.name);
    while ((paths.get(name) ?? input.name) !== input.name) name = `${index}-${name}`;
    paths.set(name, input.name);
    return { name, bytes: input.bytes };
  });
  return [sent, paths];
}

/** Puts the paths back into every string of a JSON value. */
function withPaths<Value>(value: Value, paths: Paths): Value {
  if (paths.size === 0) return value;
  const names = [...paths.keys()].map((name) => name.replaceAll(/[$()*+.?[\]^{|}]/g, '\\$&'));
  const pattern = new RegExp(`(?<=^|[ (])(${names.join('|')})(?=$|[ :;,)])`, 'g');
  const restore = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? item.replaceAll(pattern, (name) => paths.get(name)!) : item;
  return JSON.parse(JSON.stringify(value), restore) as Value;
}

/** Words a call's failure as if the files were here. */
async function withLocalWording<Value>(call: Promise<Value>, paths: Paths): Promise<Value> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof TexkilnError)) throw error;
    const { message, data } = withPaths({ message: error.message, data: error.data }, paths);
    const hint = error.code === 'unauthorized' ? '; this command sends TEXKILN_API_KEY' : '';
    throw new TexkilnError(error.code, message + hint, { data, cause: error });
  }
}

export type Runner = Pick<Engine, 'run' | 'verify' | 'capabilities'>;

/** Each waits a second or more, so a busy server gets over a quarter of an hour. */
const PATIENT_RETRIES = 1000;

/** The key is never a flag, which other users of the machine could read. `patient` waits long for a busy server. */
export function remoteRunner(url: string, { patient = false } = {}): Runner {
  const retries = patient ? PATIENT_RETRIES : undefined;
  const client = createClient({ url, apiKey: process.env.TEXKILN_API_KEY, retries });
  return {
    async run(job, inputs, options) {
      const [sent, paths] = renamed(inputs);
      const result = await withLocalWording(client.run(job, sent, options), paths);
      const { warnings, figures } = result.report;
      return { ...result, report: { ...result.report, ...withPaths({ warnings, figures }, paths) } };
    },
    async verify(job, inputs, options) {
      const [sent, paths] = renamed(inputs);
      const report = await withLocalWording(client.verify(job, sent, options), paths);
      return { ...report, warnings: withPaths(report.warnings, paths) };
    },
    capabilities: () => withLocalWording(client.capabilities(), new Map()),
  };
}
