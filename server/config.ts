import { constants } from 'node:buffer';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { DEFAULT_LIMITS, LARGEST_SIZE, LIMIT_VARIABLES, type Limits } from '../core/limits.ts';
import { didYouMean } from '../core/nearest-name.ts';
import { choice } from '../core/option-types.ts';
import type { BatchSettings } from '../jobs/service.ts';
import { checkAccess, parseApiKeys, parseOrigins, parseProxies, SHORTEST_SAFE_KEY } from './access-config.ts';
import { readBatchSettings } from './batch-config.ts';
import { NO_HELP, Variables, type Environment } from './variables.ts';

export interface EngineConfig {
  limits: Limits;
  threads?: number;
}

export interface ServiceSettings {
  apiKeys: string[];
  corsOrigins: string[];
  /** Addresses and ranges whose X-Forwarded-For is believed. */
  trustedProxies: string[];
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
  /** 0 is no cache. */
  resultCacheBytes: number;
}

export interface ServerConfig extends EngineConfig {
  service: ServiceSettings;
  batches: BatchSettings;
  host: string;
  port: number;
  logLevel: string;
  shutdownDelaySeconds: number;
  shutdownSeconds: number;
  warnings: string[];
}

/** Receiving, hashing and sending take an event loop about a third of a plain job's time, so this leaves it some room. */
const CORES_A_PROCESS = 2;
/** By default. Each opens the GPU, which takes some of its memory. */
const MOST_PROCESSES = 8;

/** Of a busy process's jobs, about this many wait for its event loop or its GPU, and leave their cores idle. */
const WAITING_JOBS = 2;

const LOG_LEVEL = choice(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'], NO_HELP);
const DAY_SECONDS = 86400;

/** The client, the engine and the build cache read these. */
const READ_ELSEWHERE = /^TEXKILN_(SERVER|API_KEY|WEBGPU|CACHE.*)$/;
/** Kubernetes sets these for a service whose name starts with texkiln. */
const SERVICE_LINKS = /_(SERVICE_HOST|SERVICE_PORT.*|PORT_\d+_.+)$/;

function misspeltVariables(env: Environment, known: string[]): string[] {
  return Object.keys(env)
    .filter((name) => name.startsWith('TEXKILN_') && !known.includes(name))
    .filter(
      (name) => !READ_ELSEWHERE.test(name) && !SERVICE_LINKS.test(name) && !env[name]?.startsWith('tcp://'),
    )
    .map((name) => `${name} is not a setting; ${didYouMean(name, known, 'it is ignored')}`);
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

export function readMemoryBudget(env: Variables): number {
  return env.integer('TEXKILN_MEMORY_BUDGET', 1) ?? Math.floor(usableMemory() / 2);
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

export function readServiceSettings(env: Variables): ServiceSettings {
  const memoryBudget = readMemoryBudget(env);
  const wanted = env.integer('TEXKILN_PROCESSES', 1, 256) ?? defaultProcesses(memoryBudget);
  // Deno cannot share a port with its children.
  const processes = process.versions.deno ? 1 : wanted;
  return {
    apiKeys: parseApiKeys(env.text('TEXKILN_API_KEYS')),
    corsOrigins: parseOrigins(env.text('TEXKILN_CORS_ORIGINS')),
    trustedProxies: parseProxies(env.text('TEXKILN_TRUSTED_PROXIES')),
    rateLimit: env.integer('TEXKILN_RATE_LIMIT', 0, 2 ** 30) ?? 0,
    memoryBudget,
    processes,
    workers: env.integer('TEXKILN_WORKERS', 1, 1024) ?? defaultWorkers(processes),
    queueSize: env.integer('TEXKILN_QUEUE_SIZE', 1, 2 ** 20) ?? 128,
    spoolFolder: env.text('TEXKILN_SPOOL_DIR') ?? tmpdir(),
    uploadSeconds: env.number('TEXKILN_UPLOAD_SECONDS', 0.01, DAY_SECONDS) ?? 300,
    queueSeconds: env.number('TEXKILN_QUEUE_SECONDS', 0, DAY_SECONDS) ?? 120,
    runSeconds: env.number('TEXKILN_RUN_SECONDS', 0.01, DAY_SECONDS) ?? 600,
    downloadSeconds: env.number('TEXKILN_DOWNLOAD_SECONDS', 0.01, DAY_SECONDS) ?? 300,
    stallSeconds: env.number('TEXKILN_STALL_SECONDS', 0.01, DAY_SECONDS) ?? 30,
    verifySample: env.number('TEXKILN_VERIFY_SAMPLE', 0, 1) ?? 0,
    resultCacheBytes: env.integer('TEXKILN_RESULT_CACHE_BYTES', 0) ?? 0,
  };
}

export function readEngineConfig(env: Variables): EngineConfig {
  const limit = (name: keyof Limits, most?: number): number =>
    env.integer(LIMIT_VARIABLES[name], 1, most) ?? DEFAULT_LIMITS[name];
  const limits = {
    maxSize: limit('maxSize', LARGEST_SIZE),
    maxLayers: limit('maxLayers'),
    maxUploadBytes: limit('maxUploadBytes', constants.MAX_LENGTH),
    maxDecodedBytes: limit('maxDecodedBytes'),
  };
  return { limits, threads: env.integer('TEXKILN_THREADS', 1, 256) };
}

export function readServerConfig(given: Environment): ServerConfig {
  const env = new Variables(given);
  const service = readServiceSettings(env);
  const host = env.text('HOST') ?? '127.0.0.1';
  checkAccess(host, service.apiKeys, env.option('TEXKILN_AUTH', choice(['keys', 'off'], NO_HELP)));
  return {
    ...readEngineConfig(env),
    service,
    batches: readBatchSettings(env),
    host,
    port: env.integer('PORT', 0, 65535) ?? 8080,
    logLevel: env.option('TEXKILN_LOG_LEVEL', LOG_LEVEL) ?? 'info',
    shutdownDelaySeconds: env.number('TEXKILN_SHUTDOWN_DELAY_SECONDS', 0, 3600) ?? 0,
    shutdownSeconds: env.integer('TEXKILN_SHUTDOWN_SECONDS', 0, DAY_SECONDS) ?? 25,
    // Last, when every setting is known.
    warnings: [...misspeltVariables(given, [...env.known]), ...keyWarnings(given, service.apiKeys)],
  };
}
