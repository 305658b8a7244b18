// The manifest's JSON Schema, from the operations' declarations.

import * as z from 'zod';
import { traitsOf } from '../../core/job.ts';
import {
  BUILD_OPERATIONS,
  DEFAULT_KEYS,
  DEFAULT_OPERATION,
  ENTRY_KEYS,
  TOP_KEYS,
  VARIANT_KEYS,
  VARIANT_NAME,
} from './keys.ts';

type Schema = Record<string, unknown>;
type Properties = Record<string, Schema>;

const OPERATION_NAMES = Object.keys(BUILD_OPERATIONS);

function schemaOf(type: z.ZodType): Schema {
  const {
    $schema: _,
    defaultText,
    ...schema
  } = z.toJSONSchema(type, { target: 'draft-7', unrepresentable: 'any' });
  if (typeof defaultText === 'string') schema.description += ` Default: ${defaultText}.`;
  return schema;
}

function propertiesOf(keys: Record<string, z.ZodType>): Properties {
  return Object.fromEntries(Object.entries(keys).map(([name, type]) => [name, schemaOf(type)]));
}

function strictObject(properties: Properties): Schema {
  return { type: 'object', properties, additionalProperties: false };
}

/** The options that any of these operations takes. `null` undoes a default. */
function optionsOf(ops: string[]): Properties {
  const declared = ops.flatMap((op) => Object.entries(propertiesOf(BUILD_OPERATIONS[op].options)));
  const properties: Properties = {};
  for (const [name, { description }] of declared) {
    const forms = declared
      .filter(([other]) => other === name)
      .map(([, form]) => ({ ...form, description: undefined }));
    const distinct = new Map(forms.map((form) => [JSON.stringify(form), form]));
    properties[name] ??= { description, anyOf: [...distinct.values(), { type: 'null' }] };
  }
  return properties;
}

function entryOf(ops: string[]): Schema {
  const parts = ops
    .flatMap((op) => Object.entries(BUILD_OPERATIONS[op].parts ?? {}))
    .map(([name, { description }]) => [name, { type: 'string', description }] as const);
  const keys = propertiesOf(ENTRY_KEYS);
  const entry = strictObject({
    op: { enum: ops },
    ...keys,
    parts: { description: keys.parts.description, ...strictObject(Object.fromEntries(parts)) },
    ...optionsOf(ops),
  });
  const without = ops.filter((op) => traitsOf({ op }).takesNoInput);
  if (without.length === 0) return { ...entry, required: ['input'] };
  return without.length === ops.length ? { ...entry, not: { required: ['input'] } } : entry;
}

export function manifestSchema(): Schema {
  const op = { description: `The operation. Default: ${DEFAULT_OPERATION}.`, enum: OPERATION_NAMES };
  const top = propertiesOf(TOP_KEYS);
  const defaults = strictObject({ op, ...propertiesOf(DEFAULT_KEYS), ...optionsOf(OPERATION_NAMES) });
  const variant = strictObject({ ...propertiesOf(VARIANT_KEYS), ...optionsOf(OPERATION_NAMES) });
  const entry = {
    type: 'object',
    properties: { op },
    allOf: [
      ...OPERATION_NAMES.map((name) => ({
        if: { not: { required: ['op'], properties: { op: { const: name } } } },
        else: entryOf([name]),
      })),
      // The operation is then that of `defaults`, which a schema cannot look up.
      { if: { required: ['op'] }, else: entryOf(OPERATION_NAMES) },
    ],
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'texkiln build manifest',
    required: ['version', 'jobs'],
    ...strictObject({
      ...top,
      defaults: { description: top.defaults.description, ...defaults },
      variants: {
        ...top.variants,
        propertyNames: { pattern: VARIANT_NAME.source },
        additionalProperties: { ...variant, type: ['object', 'null'] },
      },
      jobs: { type: 'array', minItems: 1, items: entry },
    }),
  };
}
