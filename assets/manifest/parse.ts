import type * as z from 'zod';
import { TexkilnError } from '../../core/errors.ts';
import {
  homeOfOption,
  type Job,
  OPERATION_NAMES,
  type OperationName,
  OPERATIONS,
  parseJob,
  partsOf,
} from '../../core/job.ts';
import {
  codecOf,
  containerNamedBy,
  extensionOf,
  givenContainer,
  givesJson,
  joiningOf,
} from '../../core/job-traits.ts';
import { didYouMean } from '../../core/nearest-name.ts';
import { DEFAULT_KEYS, DEFAULT_OPERATION, ENTRY_KEYS, TOP_KEYS } from './keys.ts';
import { type Entry, MANIFEST_VERSION } from './manifest.ts';
import { parseSource, type KeyPath, type Source } from './source.ts';
import { PLACEHOLDERS, strayPlaceholder } from './template.ts';

type Fields = Record<string, unknown>;
type Keys = Record<string, z.ZodType>;

/** The options in `defaults` that are not meant for this job. */
function idleDefaults(job: Job): string[] {
  if (givesJson(job)) return ['format', 'container', 'encode', 'effort', 'quality', 'minPsnr', 'zstd'];
  const codec = codecOf(job);
  if (codec === 'etc1s') return ['zstd'];
  if (codec === 'etc2' || codec === 'eac') return ['quality'];
  return codec ? [] : ['effort', 'quality', 'minPsnr'];
}

function fieldsAt(source: Source, keyPath: KeyPath, value: unknown, what: string): Fields {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Fields;
  throw source.refuse(keyPath, what);
}

function checkNames(source: Source, keyPath: KeyPath, fields: Fields, owner: string, known: string[]): void {
  const stray = Object.keys(fields).find((name) => !known.includes(name));
  if (stray === undefined) return;
  const keys = known.length > 0 ? `its keys are ${known.join(', ')}` : 'remove it';
  const remedy = homeOfOption(stray) ?? didYouMean(stray, known, keys);
  throw source.refuse([...keyPath, stray], `${owner} has no key ${JSON.stringify(stray)}; ${remedy}`);
}

/** The values of those keys that are set. An empty value counts as unset. */
function read<Group extends Keys>(
  source: Source,
  keyPath: KeyPath,
  fields: Fields,
  keys: Group,
): { [Name in keyof Group]?: z.output<Group[Name]> } {
  const set = Object.entries(keys).filter(([name]) => (fields[name] ?? undefined) !== undefined);
  const values = set.map(([name, schema]) => {
    const { data, error } = schema.safeParse(fields[name]);
    if (!error) return [name, data] as const;
    const given = typeof fields[name] === 'object' ? 'that' : JSON.stringify(fields[name]);
    throw source.refuse([...keyPath, name], `${name} cannot be ${given}: ${error.issues[0].message}`);
  });
  return Object.fromEntries(values) as { [Name in keyof Group]?: z.output<Group[Name]> };
}

function jobAt(source: Source, keyPath: KeyPath, spec: Fields, hint = ''): Job {
  try {
    return parseJob(spec);
  } catch (error) {
    throw error instanceof TexkilnError ? source.refuse(keyPath, error.message + hint) : error;
  }
}

function optionNames(op: OperationName): string[] {
  return Object.keys(OPERATIONS[op].options);
}

function withContainer(source: Source, keyPath: KeyPath, job: Job, output: string): Job {
  if (givesJson(job)) {
    if (extensionOf(output) === 'json') return job;
    throw source.refuse(keyPath, 'this job gives JSON; end output in .json');
  }
  const [named, given] = [containerNamedBy(job, output), givenContainer(job)];
  if (named === undefined && given === undefined)
    throw source.refuse(keyPath, `${output} names no container; end it in .ktx2, or set container`);
  if (named !== undefined && given !== undefined && named !== given)
    throw source.refuse(keyPath, `${output} would hold container=${given}; change one of them`);
  return parseJob({ ...job, container: given ?? named });
}

function parseEntry(source: Source, keyPath: KeyPath, value: unknown, defaults: Fields): Entry {
  const own = fieldsAt(source, keyPath, value, 'a job has keys and values, such as input and output');
  const keyPathOf = (name: string): KeyPath => (name in own ? [...keyPath, name] : ['defaults', name]);
  const { op } = jobAt(source, keyPathOf('op'), { op: own.op ?? defaults.op ?? DEFAULT_OPERATION });
  const partNames = Object.keys(partsOf(op));
  const partHint = (name: string): string => `. A file goes under parts, as in parts: { ${name}: PATH }`;
  const flatPart = partNames.find((name) => name in own && !optionNames(op).includes(name));
  if (flatPart) throw source.refuse(keyPathOf(flatPart), `${flatPart} is not an option${partHint(flatPart)}`);
  checkNames(source, keyPath, own, `a ${op} job`, ['op', ...Object.keys(ENTRY_KEYS), ...optionNames(op)]);

  const fields = { ...defaults, ...own };
  const {
    input = [],
    exclude = [],
    optional = false,
    output,
    figures,
    parts = {},
  } = read(source, keyPath, fields, ENTRY_KEYS);
  const globs = [input].flat();
  const negated = globs.filter((glob) => /^!(?!\()/.test(glob));
  if (globs.length === negated.length)
    throw source.refuse(keyPath, "this job has no input; give a glob, such as input: 'art/**/*.png'");
  if (output === undefined)
    throw source.refuse(
      keyPath,
      "this job has no output; give a path, such as output: 'build/{dir}/{name}.ktx2'",
    );
  checkNames(source, [...keyPath, 'parts'], parts, `parts of ${op}`, partNames);
  for (const [name, templates] of Object.entries({ output, figures, parts: Object.values(parts) })) {
    for (const template of [templates ?? []].flat()) {
      if (template.includes('\\'))
        throw source.refuse(
          keyPathOf(name),
          `${template} has a backslash; put / between folders on every system`,
        );
      const stray = strayPlaceholder(template);
      if (stray)
        throw source.refuse(keyPathOf(name), `${name} cannot hold ${stray}; use ${PLACEHOLDERS.join(', ')}`);
    }
  }

  // One at a time, so that a refusal has its own line.
  const options = optionNames(op)
    .filter((name) => name in fields && (name in own || !(name in parts)))
    .map((name) =>
      jobAt(
        source,
        keyPathOf(name),
        { op, [name]: fields[name] },
        partNames.includes(name) ? partHint(name) : '',
      ),
    );
  const merged = Object.assign({ op }, ...options) as Job & Fields;
  for (const name of idleDefaults(merged)) if (!(name in own)) delete merged[name];
  const job = withContainer(source, keyPathOf('output'), merged, output);
  return {
    line: source.lineOf(keyPath),
    input: globs.filter((glob) => !negated.includes(glob)),
    exclude: [exclude, negated.map((glob) => glob.slice(1))].flat(),
    optional,
    output,
    figures,
    parts,
    job,
    joins: joiningOf(job),
  };
}

/** Checks the whole manifest. A refusal starts with `path:line`. */
export function parseManifest(path: string, text: string): Entry[] {
  const source = parseSource(path, text);
  const top = fieldsAt(
    source,
    [],
    source.value,
    'a manifest has the keys version and jobs; texkiln init writes one',
  );
  // First, since a later version may have keys that this one lacks.
  const { version } = read(source, [], top, { version: TOP_KEYS.version });
  checkNames(source, [], top, 'a manifest', Object.keys(TOP_KEYS));
  if (version === undefined) throw source.refuse([], `version is missing; add version: ${MANIFEST_VERSION}`);
  const { exclude = [], defaults = {}, jobs } = read(source, [], top, TOP_KEYS);
  if (!jobs) throw source.refuse(['jobs'], 'jobs is missing or empty; list at least one job');
  const anyOption = OPERATION_NAMES.flatMap(optionNames);
  checkNames(source, ['defaults'], defaults, 'defaults', ['op', ...Object.keys(DEFAULT_KEYS), ...anyOption]);
  read(source, ['defaults'], defaults, DEFAULT_KEYS);

  const entries = jobs.map((value, index) => parseEntry(source, ['jobs', index], value, defaults));
  for (const entry of entries) entry.exclude.push(...[exclude].flat());
  return entries;
}
