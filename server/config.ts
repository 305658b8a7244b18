import { constants } from 'node:buffer';
import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { parseOptions } from '../core/job.ts';
import { DEFAULT_LIMITS, LARGEST_SIZE, LIMIT_VARIABLES, type Limits } from '../core/limits.ts';
import { nearestName } from '../core/nearest-name.ts';
import type { Operation, Values } from '../core/operations/operation.ts';
import { choice, integer, option } from '../core/option-types.ts';

export type Environment = Record<string, string | undefined>;

export interface EngineConfig {
  limits: Limits;
  threads?: number;
}

export interface ServerConfig extends EngineConfig {
  host: string;
  port: number;
  logLevel: string;
  shutdownSeconds: number;
  warnings: string[];
}

const LIMIT_SETTINGS = {
  [LIMIT_VARIABLES.maxSize]: integer(1, LARGEST_SIZE, { description: 'Texels a side.' }),
  [LIMIT_VARIABLES.maxLayers]: integer(1, Number.MAX_SAFE_INTEGER, { description: 'Layers of a texture.' }),
  [LIMIT_VARIABLES.maxUploadBytes]: integer(1, constants.MAX_LENGTH, { description: "A job's files." }),
  [LIMIT_VARIABLES.maxDecodedBytes]: integer(1, Number.MAX_SAFE_INTEGER, { description: "A job's texels." }),
};

const THREAD_SETTINGS = { TEXKILN_THREADS: integer(1, 256, { description: 'Worker threads.' }) };

export const SERVER_SETTINGS = {
  HOST: option(z.string().min(1, 'use an address or a host name'), String, {
    description: 'Address to listen on.',
    defaultText: '127.0.0.1',
  }),
  PORT: integer(0, 65535, { description: 'Port to listen on; 0 takes a free one.', defaultText: '8080' }),
  TEXKILN_LOG_LEVEL: choice(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'], {
    description: 'The least severe level that is logged.',
  }),
  TEXKILN_SHUTDOWN_SECONDS: integer(0, 86400, { description: 'How long running jobs get at shutdown.' }),
};

/** An empty variable counts as unset, as it does in a compose file. */
function read<Settings extends Operation['options']>(settings: Settings, env: Environment): Values<Settings> {
  const given = Object.keys(settings).map((name) => [name, env[name]?.trim() || undefined] as const);
  return parseOptions('the environment', settings, Object.fromEntries(given));
}

/** Only near misses: other programs set TEXKILN_* too, as Kubernetes does for a service of that name. */
function misspeltVariables(env: Environment): string[] {
  const known = Object.keys({ ...LIMIT_SETTINGS, ...THREAD_SETTINGS, ...SERVER_SETTINGS });
  return Object.keys(env)
    .filter((name) => name.startsWith('TEXKILN_') && !known.includes(name))
    .map((name) => [name, nearestName(name, known)])
    .filter(([name, nearest]) => distance(name, nearest) <= 3 || nearest.startsWith(name))
    .map(([name, nearest]) => `${name} is not a setting; did you mean ${nearest}?`);
}

export function readEngineConfig(env: Environment): EngineConfig {
  const values = read(LIMIT_SETTINGS, env);
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    limits[name] = values[LIMIT_VARIABLES[name]] ?? limits[name];
  }
  return { limits, threads: read(THREAD_SETTINGS, env).TEXKILN_THREADS };
}

export function readServerConfig(env: Environment): ServerConfig {
  const values = read(SERVER_SETTINGS, env);
  return {
    ...readEngineConfig(env),
    host: values.HOST ?? '127.0.0.1',
    port: values.PORT ?? 8080,
    logLevel: values.TEXKILN_LOG_LEVEL ?? 'info',
    shutdownSeconds: values.TEXKILN_SHUTDOWN_SECONDS ?? 25,
    warnings: misspeltVariables(env),
  };
}
