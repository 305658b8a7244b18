import { isDeepStrictEqual } from 'node:util';
import { refuse, TexkilnError } from '../core/errors.ts';
import { type Job, parseJob } from '../core/job.ts';

export type Query = Record<string, string | string[]>;

function checkAgreement(first: Job, second: Job, where: string): void {
  const earlier = new Map<string, unknown>(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    if (!earlier.has(name) || isDeepStrictEqual(earlier.get(name), value)) continue;
    const [one, other] = [earlier.get(name), value].map((item) => JSON.stringify(item));
    refuse(`${name} is ${one} in the URL but ${other} in ${where}; give it once`);
  }
}

export function checkGivenOnce(query: Query): void {
  const repeated = Object.keys(query).find((name) => Array.isArray(query[name]));
  if (repeated !== undefined) refuse(`${repeated} is in the query more than once; give it once`);
}

/** The options of the URL and of a `spec` part, for a route that takes no job. */
export function joinedOptions<Options extends Record<string, unknown>>(
  parse: (given: Record<string, unknown>) => Options,
  query: Query,
  spec: Record<string, unknown> = {},
): Options {
  checkGivenOnce(query);
  const [first, second] = [query, spec].map((given) => parse(given));
  const clash = Object.keys(first).find(
    (name) => name in second && !isDeepStrictEqual(first[name], second[name]),
  );
  if (clash) refuse(`${clash} differs between the URL and the spec part; give it once`);
  return { ...first, ...second };
}

export function jobFromQuery(op: string, query: Query): Job {
  checkGivenOnce(query);
  const job = parseJob({ op, ...query });
  checkAgreement(parseJob({ op }), job, 'the query');
  return job;
}

/** The JSON of a `spec` part. `remedy` says what to send instead. */
export function specJson(bytes: Uint8Array, remedy: string): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new TexkilnError('bad-request', `the spec part is not JSON (${reason}); ${remedy}`, { cause });
  }
}

export function parseSpec(bytes: Uint8Array): Record<string, unknown> {
  const remedy = 'send a JSON object in UTF-8, such as {"levels": 4}';
  const spec = specJson(bytes, remedy);
  if (typeof spec === 'object' && spec !== null && !Array.isArray(spec))
    return spec as Record<string, unknown>;
  throw new TexkilnError('bad-request', `the spec part is not an object; ${remedy}`);
}

/** Adds the options of a `spec` part to those of the URL. */
export function withSpec(job: Job, options: object): Job {
  const spec = parseJob({ op: job.op, ...options });
  checkAgreement(job, spec, 'the spec part');
  return parseJob({ ...job, ...spec });
}
