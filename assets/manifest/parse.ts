import { containerOf, holdsBlocks } from '../../core/containers.ts';
import { refuse, TexkilnError } from '../../core/errors.ts';
import { codecNamed } from '../../core/format-names.ts';
import { isTranscoded } from '../../core/formats.ts';
import { parseJob, parseOptions, traitsOf } from '../../core/job.ts';
import {
  codecOf,
  containerNamedBy,
  extensionOf,
  givenContainer,
  givesJson,
  joiningOf,
} from '../../core/job-traits.ts';
import { constantFault } from './constants.ts';
import { checkNames, type Fields, fieldsAt, read } from './fields.ts';
import {
  BUILD_OPERATIONS,
  bytesIn,
  DEFAULT_KEYS,
  DEFAULT_OPERATION,
  ENTRY_KEYS,
  TOP_KEYS,
  VARIANT_KEYS,
  VARIANT_NAME,
} from './keys.ts';
import { type Budget, type Entry, MANIFEST_VERSION, unknownVariant } from './manifest.ts';
import { parseSource, type KeyPath, type Source } from './source.ts';
import { PLACEHOLDERS, strayPlaceholder, withVariant } from './template.ts';

interface Variant {
  name: string;
  /** Its options and paths, which come between the defaults and a job's own. */
  fields: Fields;
  budgets: Budget[];
}

/** The options in `defaults` or a variant that are not meant for this job. */
function idleDefaults(job: Entry['job'], output: string): string[] {
  if (job.op === 'gltf') return job.encode === 'etc1s' ? ['zstd'] : [];
  const ofBlocks = ['preset', 'effort', 'quality', 'minPsnr'];
  if (givesJson(job)) return ['format', 'container', 'encode', 'zstd', ...ofBlocks];
  const codec = codecOf(job);
  if (codec === 'etc1s') return ['zstd'];
  if (codec === 'etc2' || codec === 'eac') return ['quality'];
  if (codec) return [];
  if (!holdsBlocks(containerOf({ container: givenContainer(job) ?? containerNamedBy(job, output) })))
    return ofBlocks;
  return job.preset && !job.format && !job.encode ? [] : ['effort', 'quality', 'minPsnr'];
}

/** `preset`, a block `format` and `encode` each choose the blocks. Lists those that one of a higher rank overrules. */
function overruled(job: Entry['job'], rankOf: (name: string) => number): string[] {
  const below = (name: string): string[] =>
    ['format', 'encode'].filter((other) => rankOf(other) < rankOf(name));
  const bothChoose = job.op !== 'gltf' && codecNamed(job.format) && isTranscoded(job.encode);
  return [
    // A model's preset for some slots leaves the other slots' `encode` in force.
    ...(typeof job.preset === 'string' ? below('preset') : []),
    ...(bothChoose ? ['format', 'encode'].flatMap(below) : []),
  ];
}

/** Gives a refusal the line of this key. */
function atLine<Value>(source: Source, keyPath: KeyPath, parse: () => Value, hint = ''): Value {
  try {
    return parse();
  } catch (error) {
    throw error instanceof TexkilnError ? source.refuse(keyPath, error.message + hint) : error;
  }
}

function operationNamed(given: unknown): string {
  const names = Object.keys(BUILD_OPERATIONS);
  const op = names.find((name) => typeof given === 'string' && name === given.toLowerCase());
  return op ?? refuse(`op cannot be ${JSON.stringify(given)}: use one of ${names.join(', ')}`);
}

function optionNames(op: string): string[] {
  return Object.keys(BUILD_OPERATIONS[op].options);
}

function withContainer(source: Source, keyPath: KeyPath, job: Entry['job'], output: string): Entry['job'] {
  if (job.op === 'gltf') {
    if (['glb', 'gltf', '{ext}'].includes(extensionOf(output))) return job;
    throw source.refuse(keyPath, 'this job gives a model; end output in .glb or .gltf');
  }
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

function budgetsOf(scope: string, limits: Record<string, number | string | undefined> | undefined): Budget[] {
  if (!limits) return [];
  return [
    { scope, ...Object.fromEntries(Object.entries(limits).map(([name, size]) => [name, bytesIn(size!)])) },
  ];
}

function parseEntry(source: Source, index: number, own: Fields, defaults: Fields, variant?: Variant): Entry {
  const keyPath = ['jobs', index];
  function keyPathOf(name: string): KeyPath {
    if (name in own) return [...keyPath, name];
    return variant && name in variant.fields ? ['variants', variant.name, name] : ['defaults', name];
  }
  const op = atLine(source, keyPathOf('op'), () =>
    operationNamed(own.op ?? defaults.op ?? DEFAULT_OPERATION),
  );
  const operation = BUILD_OPERATIONS[op];
  const partNames = Object.keys(operation.parts ?? {});
  const partHint = (name: string): string => `. A file goes under parts, as in parts: { ${name}: PATH }`;
  const flatPart = partNames.find((name) => name in own && !optionNames(op).includes(name));
  if (flatPart) throw source.refuse(keyPathOf(flatPart), `${flatPart} is not an option${partHint(flatPart)}`);
  checkNames(source, keyPath, own, `a ${op} job`, ['op', ...Object.keys(ENTRY_KEYS), ...optionNames(op)]);

  const fields = { ...defaults, ...variant?.fields, ...own };
  const {
    input = [],
    exclude = [],
    optional = false,
    output,
    figures,
    parts = {},
    constants = {},
    budget,
  } = read(source, keyPath, fields, ENTRY_KEYS);
  const globs = [input].flat();
  const negated = globs.filter((glob) => /^!(?!\()/.test(glob));
  const { takesNoInput } = traitsOf({ op });
  const aboutInputs = ['input', 'exclude', 'optional'].find((name) => name in own);
  if (takesNoInput && aboutInputs)
    throw source.refuse(keyPathOf(aboutInputs), `${op} takes no input; remove ${aboutInputs}`);
  if (!takesNoInput && globs.length === negated.length)
    throw source.refuse(keyPath, "this job has no input; give a glob, such as input: 'art/**/*.png'");
  if (output === undefined)
    throw source.refuse(
      keyPath,
      `this job has no output; give a path, such as output: 'build/${takesNoInput ? op : '{dir}/{name}'}.ktx2'`,
    );
  if (op === 'gltf' && own.figures)
    throw source.refuse(keyPathOf('figures'), 'a model has no figures; remove figures');
  checkNames(source, [...keyPath, 'parts'], parts, `parts of ${op}`, partNames);
  for (const [name, templates] of Object.entries({ output, figures, parts: Object.values(parts) })) {
    for (const template of [templates ?? []].flat()) {
      if (template.includes('\\'))
        throw source.refuse(
          keyPathOf(name),
          `${template} has a backslash; put / between folders on every system`,
        );
      if (!variant && template.includes('{variant}'))
        throw source.refuse(
          keyPathOf(name),
          `${name} holds {variant}, but this job is made for no variant; remove it, or give the job variants`,
        );
      const stray = strayPlaceholder(template);
      if (stray)
        throw source.refuse(keyPathOf(name), `${name} cannot hold ${stray}; use ${PLACEHOLDERS.join(', ')}`);
    }
  }

  // A default `size` is a rule for resizing inputs.
  const isNotMeant = (name: string): boolean => name in parts || (name === 'size' && takesNoInput === true);
  // One at a time, so that a refusal has its own line.
  const options = optionNames(op)
    .filter((name) => name in fields && (name in own || !isNotMeant(name)))
    .map((name) =>
      atLine(
        source,
        keyPathOf(name),
        () => parseOptions(op, operation.options, { [name]: fields[name] }),
        partNames.includes(name) ? partHint(name) : '',
      ),
    );
  const merged = Object.assign({ op }, ...options) as Entry['job'] & Fields;
  const rankOf = (name: string): number => ['defaults', 'variants', 'jobs'].indexOf(`${keyPathOf(name)[0]}`);
  for (const name of overruled(merged, rankOf)) delete merged[name];
  for (const name of idleDefaults(merged, output)) if (!(name in own)) delete merged[name];
  const fill = (path: string): string => withVariant(path, variant?.name);
  const job = withContainer(source, keyPathOf('output'), merged, fill(output));
  const line = source.lineOf(keyPath);
  const scope = `job ${index + 1} (line ${line})${variant ? ` in variant ${variant.name}` : ''}`;
  const entry: Entry = {
    line,
    variant: variant?.name,
    input: globs.filter((glob) => !negated.includes(glob)).map(fill),
    exclude: [exclude, negated.map((glob) => glob.slice(1))].flat().map(fill),
    optional,
    output: fill(output),
    figures: op === 'gltf' ? undefined : figures && fill(figures),
    parts: Object.fromEntries(Object.entries(parts).map(([name, path]) => [name, fill(path)])),
    constants,
    budgets: [...(variant?.budgets ?? []), ...budgetsOf(scope, budget)],
    job,
    joins: job.op !== 'gltf' && joiningOf(job),
    ignoresSize: op === 'pack' && (variant?.fields.size ?? 'same') !== 'same',
  };
  for (const [name, value] of Object.entries(constants)) {
    const fault = constantFault([name, value], entry);
    if (fault)
      throw source.refuse(
        [...keyPath, 'constants', name],
        `constants cannot hold ${name}: ${value}; ${fault}`,
      );
  }
  return entry;
}

function parseVariant(source: Source, name: string, value: unknown, options: string[]): Variant {
  const keyPath = ['variants', name];
  if (!VARIANT_NAME.test(name))
    throw source.refuse(
      keyPath,
      `a variant cannot be called ${JSON.stringify(name)}; use letters, digits, _, - and .`,
    );
  const given = fieldsAt(
    source,
    keyPath,
    value ?? {},
    `a variant has options, as in ${name}: { size: 'max:1024' }`,
  );
  checkNames(source, keyPath, given, `variant ${name}`, [...Object.keys(VARIANT_KEYS), ...options]);
  const { budget: _, ...fields } = given;
  return {
    name,
    fields,
    budgets: budgetsOf(`variant ${name}`, read(source, keyPath, given, VARIANT_KEYS).budget),
  };
}

/** One entry for each variant that the job is made for, or one for none. */
function parseEntries(
  source: Source,
  index: number,
  value: unknown,
  defaults: Fields,
  all: Variant[],
): Entry[] {
  const keyPath = ['jobs', index];
  const own = fieldsAt(source, keyPath, value, 'a job has keys and values, such as input and output');
  const known = all.map(({ name }) => name);
  const { variants = known } = read(source, keyPath, own, { variants: ENTRY_KEYS.variants });
  const names = [variants].flat().map(String);
  const stray = names.find((name) => !known.includes(name));
  if (stray !== undefined) throw source.refuse([...keyPath, 'variants'], unknownVariant(stray, known));
  if (names.length === 0) return [parseEntry(source, index, own, defaults)];
  const chosen = all.filter(({ name }) => names.includes(name));
  return chosen.map((variant) => parseEntry(source, index, own, defaults, variant));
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
  const { exclude = [], defaults = {}, variants = {}, budget, jobs } = read(source, [], top, TOP_KEYS);
  if (!jobs) throw source.refuse(['jobs'], 'jobs is missing or empty; list at least one job');
  const anyOption = Object.keys(BUILD_OPERATIONS).flatMap(optionNames);
  checkNames(source, ['defaults'], defaults, 'defaults', ['op', ...Object.keys(DEFAULT_KEYS), ...anyOption]);
  read(source, ['defaults'], defaults, DEFAULT_KEYS);

  const all = Object.entries(variants).map(([name, value]) => parseVariant(source, name, value, anyOption));
  const entries = jobs.flatMap((value, index) => parseEntries(source, index, value, defaults, all));
  for (const entry of entries) {
    entry.exclude.push(...[exclude].flat().map((glob) => withVariant(glob, entry.variant)));
    entry.budgets.unshift(...budgetsOf('the build', budget));
  }
  return entries;
}
