// Jobs on a server, worded as if they had run here.

import { createClient } from '../client/index.ts';
import { TexkilnError } from '../core/errors.ts';
import type { Engine, Input } from '../engine/index.ts';

/** What is left of a path after a form has escaped it and the server has dropped its folders. */
function nameOnServer(path: string): string {
  return path.replace(/^.*[\\/]/s, '').replaceAll(/["\r\n]/g, encodeURIComponent);
}

/** Puts the paths back into every string of a JSON value. A name that two files share stays as it is. */
function withPaths<Value>(value: Value, inputs: readonly Input[]): Value {
  const paths = new Map<string, string>();
  for (const input of inputs) {
    const path = input instanceof Uint8Array ? '' : (input.name ?? '');
    const name = nameOnServer(path);
    if (name) paths.set(name, (paths.get(name) ?? path) === path ? path : name);
  }
  if (paths.size === 0) return value;
  const names = [...paths.keys()].map((name) => name.replaceAll(/[$()*+.?[\]^{|}]/g, '\\$&'));
  const pattern = new RegExp(`(?<=^|[ (])(${names.join('|')})(?=$|[ :;,)])`, 'g');
  const restore = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? item.replaceAll(pattern, (name) => paths.get(name)!) : item;
  return JSON.parse(JSON.stringify(value), restore) as Value;
}

/** Words a call's failure as if the files were here. */
async function withLocalWording<Value>(call: Promise<Value>, inputs: readonly Input[]): Promise<Value> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof TexkilnError)) throw error;
    const { message, data } = withPaths({ message: error.message, data: error.data }, inputs);
    const hint = error.code === 'unauthorized' ? '; this command sends TEXKILN_API_KEY' : '';
    throw new TexkilnError(error.code, message + hint, { data, cause: error });
  }
}

export type Runner = Pick<Engine, 'run' | 'verify' | 'capabilities'>;

/** The key is never a flag, which other users of the machine could read. */
export function remoteRunner(url: string): Runner {
  const client = createClient({ url, apiKey: process.env.TEXKILN_API_KEY });
  return {
    async run(job, inputs, options) {
      const result = await withLocalWording(client.run(job, inputs, options), inputs);
      const { warnings, figures } = result.report;
      return { ...result, report: { ...result.report, ...withPaths({ warnings, figures }, inputs) } };
    },
    async verify(job, inputs, options) {
      const report = await withLocalWording(client.verify(job, inputs, options), inputs);
      return { ...report, warnings: withPaths(report.warnings, inputs) };
    },
    capabilities: () => withLocalWording(client.capabilities(), []),
  };
}
