import { constants } from 'node:buffer';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import * as z from 'zod';
import { parseOptions } from '../core/job.ts';
import { DEFAULT_LIMITS, LARGEST_SIZE, LIMIT_VARIABLES, type Limits } from '../core/limits.ts';
import { nearestName } from '../core/nearest-name.ts';
import type { Operation, Values } from '../core/operations/operation.ts';
import { choice, integer, number, option } from '../core/option-types.ts';
import { checkAccess, parseApiKeys, parseOrigins, SHORTEST_SAFE_KEY } from './access-config.ts';

export type Environment = Record<string, string | undefined>;

export interface EngineConfig {
  limits: Limits;
  threads?: number;
}

export interface ServiceSettings {
  apiKeys: string[];
  corsOrigins: string[];
  /** Requests a minute for each client; 0 is no limit. */
  rateLimit: number;
  memoryBudget: number;
  processes: number;
  workers: number;
  queueSize: number;
  spoolFolder: string;
  uploadSeconds: number;
  queueSeconds: number;
  runSeconds: number;
  downloadSeconds: number;
  stallSeconds: number;
  verifySample: number;
}

export interface ServerConfig extends EngineConfig {
  service: ServiceSettings;
  host: string;
  port: number;
  logLevel: string;
  shutdownDelaySeconds: number;
  shutdownSeconds: number;
  warnings: string[];
}

/** One event loop can receive, hash and send the bytes that this many cores decode. */
const CORES_A_PROCESS = 4;
/** By default. Each opens the GPU, which takes some of its memory. */
const MOST_PROCESSES = 8;

/** Of a busy process's jobs, about this many wait for its event loop or its GPU, and leave their cores idle. */
const WAITING_JOBS = 2;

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
  TEXKILN_SHUTDOWN_DELAY_SECONDS: number(0, 3600, { description: 'How long new jobs are still taken then.' }),
  TEXKILN_AUTH: choice(['keys', 'off'], { description: 'Whether clients need an API key.' }),
};

const MEMORY_SETTINGS = {
  TEXKILN_MEMORY_BUDGET: integer(1, Number.MAX_SAFE_INTEGER, {
    description: 'Bytes for all jobs in flight.',
  }),
};

const SERVICE_SETTINGS = {
  TEXKILN_PROCESSES: integer(1, 256, { description: 'Processes that answer requests.' }),
  TEXKILN_WORKERS: integer(1, 1024, { description: 'Large jobs that run at once.' }),
  TEXKILN_QUEUE_SIZE: integer(1, 2 ** 20, { description: 'Requests that may be uploading or waiting.' }),
  TEXKILN_RATE_LIMIT: integer(0, 2 ** 30, { description: 'Requests a minute for each client.' }),
  TEXKILN_UPLOAD_SECONDS: number(0.01, 86400, { description: 'For a whole upload.' }),
  TEXKILN_QUEUE_SECONDS: number(0, 86400, { description: 'For waiting in the queue.' }),
  TEXKILN_RUN_SECONDS: number(0.01, 86400, { description: 'For running a job.' }),
  TEXKILN_DOWNLOAD_SECONDS: number(0.01, 86400, { description: 'For reading a whole answer.' }),
  TEXKILN_STALL_SECONDS: number(0.01, 86400, { description: 'For a transfer in which no byte moves.' }),
  TEXKILN_VERIFY_SAMPLE: number(0, 1, { description: 'The share of jobs that is checked afterwards.' }),
};

export const VARIABLES = [
  ...Object.keys({
    ...LIMIT_SETTINGS,
    ...THREAD_SETTINGS,
    ...SERVER_SETTINGS,
    ...MEMORY_SETTINGS,
    ...SERVICE_SETTINGS,
  }),
  'TEXKILN_API_KEYS',
  'TEXKILN_CORS_ORIGINS',
  'TEXKILN_SPOOL_DIR',
];

/** Batches, the client and the build cache read these. */
const READ_ELSEWHERE = /^TEXKILN_(REDIS_URL|S3_.+|JOB.*|DATA_DIR|SERVER|API_KEY|WEBGPU|CACHE.*)$/;
/** Kubernetes sets these for a service whose name starts with texkiln. */
const SERVICE_LINKS = /_(SERVICE_HOST|SERVICE_PORT.*|PORT_\d+_.+)$/;

/** An empty variable counts as unset, as it does in a compose file. */
function read<Settings extends Operation['options']>(settings: Settings, env: Environment): Values<Settings> {
  const given = Object.keys(settings).map((name) => [name, env[name]?.trim() || undefined] as const);
  return parseOptions('the environment', settings, Object.fromEntries(given));
}

function misspeltVariables(env: Environment): string[] {
  return Object.keys(env)
    .filter((name) => name.startsWith('TEXKILN_') && !VARIABLES.includes(name))
    .filter(
      (name) => !READ_ELSEWHERE.test(name) && !SERVICE_LINKS.test(name) && !env[name]?.startsWith('tcp://'),
    )
    .map((name) => `${name} is not a setting; did you mean ${nearestName(name, VARIABLES)}?`);
}

function keyWarnings(env: Environment, keys: string[]): string[] {
  if (keys.length === 0 && env.TEXKILN_API_KEY)
    return ["TEXKILN_API_KEY is the client's setting, and guards nothing; did you mean TEXKILN_API_KEYS?"];
  if (keys.every(({ length }) => length >= SHORTEST_SAFE_KEY)) return [];
  return [`TEXKILN_API_KEYS has a key of under ${SHORTEST_SAFE_KEY} characters, which can be guessed`];
}

/** One of libuv's threads, which decode pictures, is left to small jobs. */
function defaultWorkers(processes: number): number {
  const decoders = Number(process.env.UV_THREADPOOL_SIZE) || 4;
  return Math.max(1, Math.min(decoders - 1, availableParallelism())) + WAITING_JOBS * (processes - 1);
}

/** The machine's memory, or the cgroup's limit where that is lower. */
function usableMemory(): number {
  // Where there is no limit, runtimes answer 0, undefined or 2^64.
  return Math.min(totalmem(), process.constrainedMemory?.() || Infinity);
}

export function readMemoryBudget(env: Environment): number {
  return read(MEMORY_SETTINGS, env).TEXKILN_MEMORY_BUDGET ?? Math.floor(usableMemory() / 2);
}

/** What a process needs beside its jobs' texels: code, threads, and memory that is freed but not yet returned. */
export function overheadBytes(cores = availableParallelism()): number {
  return (400 + 64 * cores) * 2 ** 20;
}

/** Their overheads together stay within the budget, and within the memory that the budget leaves. */
export function defaultProcesses(
  budget: number,
  cores = availableParallelism(),
  memory = usableMemory(),
): number {
  const spare = Math.min(budget, memory - budget);
  return Math.max(
    1,
    Math.floor(Math.min(MOST_PROCESSES, cores / CORES_A_PROCESS, spare / overheadBytes(cores))),
  );
}

export function readServiceSettings(env: Environment): ServiceSettings {
  const values = read(SERVICE_SETTINGS, env);
  const memoryBudget = readMemoryBudget(env);
  // Deno cannot share a port with its children.
  const processes = process.versions.deno ? 1 : (values.TEXKILN_PROCESSES ?? defaultProcesses(memoryBudget));
  return {
    apiKeys: parseApiKeys(env.TEXKILN_API_KEYS),
    corsOrigins: parseOrigins(env.TEXKILN_CORS_ORIGINS),
    rateLimit: values.TEXKILN_RATE_LIMIT ?? 0,
    memoryBudget,
    processes,
    workers: values.TEXKILN_WORKERS ?? defaultWorkers(processes),
    queueSize: values.TEXKILN_QUEUE_SIZE ?? 128,
    spoolFolder: env.TEXKILN_SPOOL_DIR?.trim() || tmpdir(),
    uploadSeconds: values.TEXKILN_UPLOAD_SECONDS ?? 300,
    queueSeconds: values.TEXKILN_QUEUE_SECONDS ?? 120,
    runSeconds: values.TEXKILN_RUN_SECONDS ?? 600,
    downloadSeconds: values.TEXKILN_DOWNLOAD_SECONDS ?? 300,
    stallSeconds: values.TEXKILN_STALL_SECONDS ?? 30,
    verifySample: values.TEXKILN_VERIFY_SAMPLE ?? 0,
  };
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
  const service = readServiceSettings(env);
  const host = values.HOST ?? '127.0.0.1';
  checkAccess(host, service.apiKeys, values.TEXKILN_AUTH);
  return {
    ...readEngineConfig(env),
    service,
    host,
    port: values.PORT ?? 8080,
    logLevel: values.TEXKILN_LOG_LEVEL ?? 'info',
    shutdownDelaySeconds: values.TEXKILN_SHUTDOWN_DELAY_SECONDS ?? 0,
    shutdownSeconds: values.TEXKILN_SHUTDOWN_SECONDS ?? 25,
    warnings: [...misspeltVariables(env), ...keyWarnings(env, service.apiKeys)],
  };
}
