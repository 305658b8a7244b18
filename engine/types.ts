import type { CompareReport } from '../core/compare-report.ts';
import type { TexelFormatName } from '../core/formats.ts';
import type { JobSpec } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { CompareOptions } from '../core/operations/compare.ts';
import type { VerifySpec } from '../core/operations/verify.ts';
import type { Report, Verification } from '../core/report.ts';
import type { SourceInfo as FileHeader } from '../core/source.ts';
import type { Image } from '../core/texture.ts';

/** What a file's header says, read without decoding its texels. */
export type SourceInfo = Omit<
  FileHeader,
  'space' | 'grey' | 'revisions' | 'openExrCube' | 'format' | 'blocks' | 'levelBytes'
> & {
  /** What its texels are read as. */
  format: TexelFormatName;
  /** What the file holds, such as `bc7-rgba-unorm-srgb` or `R5G6B5`. For a picture it is `format`. */
  storedFormat: string;
  fileBytes: number;
  /** Of all its levels, in blocks if it is compressed and otherwise in `format`. */
  gpuBytes: number;
  /** Largest first. Only KTX2 and DDS give each its `fileBytes`. */
  levels: { width: number; height: number; depth?: number; fileBytes?: number; gpuBytes: number }[];
};

/** A file's bytes. A name is used only in messages and to warn of a wrongly guessed `role`. */
export type Input = Uint8Array | { name?: string; bytes: Uint8Array };

export interface EngineOptions {
  limits?: Partial<Limits>;
  /** Worker threads, for decoding, the `cpu` backend, the oracle and compression. The default is one a core. */
  threads?: number;
  /**
   * The engine will run only a few jobs, so `backend: 'auto'` does not open a GPU for a job that `cpu` would
   * finish first.
   */
  oneShot?: boolean;
}

export interface RunOptions {
  /** Cancels the job: `run` rejects with the signal's reason, and there is no partial result. */
  signal?: AbortSignal;
  /** Files that the operation takes beside its inputs, by the name of their multipart part. */
  parts?: Record<string, Input>;
  /**
   * The `kernelSeconds` of all the jobs that the caller has to run, this one included. A `oneShot` engine opens a GPU
   * if they repay that together.
   */
  pendingSeconds?: number;
  /** @internal Jobs that run one after another with the same map decode a file once, if they read it in the same way. */
  decodings?: Map<Uint8Array, { settings: string; images: Image[][] }>;
}

/** @internal A job's seconds of one core, by where they are spent. */
export interface Seconds {
  /** Always on the threads. */
  threads: number;
  /** Kernels that a hardware GPU takes, and otherwise the threads. */
  anywhere: number;
  /** Kernels of `backend=gpu`, whose adapter may be a software one: those of texels, and the encoders. */
  adapter: number;
  adapterBlocks: number;
  /** What may be far quicker for some texels, such as zstd and the oracle. */
  uncertain: number;
}

/** What a job will do, from its inputs' headers alone. */
export interface JobPlan extends Pick<Report, 'recipe' | 'options' | 'warnings'> {
  /** An upper estimate of the memory that its texels will take, beside the input files. */
  memoryBytes: number;
  /** An upper estimate of what it takes beside that while it runs, such as zstd's tables. */
  workingBytes: number;
  /** A rough estimate of the time that one core takes to compute it, without decoding, `verify` or `zstd`. */
  cpuSeconds: number;
  /** The part of `cpuSeconds` that a GPU can take over. */
  kernelSeconds: number;
  /** @internal */
  seconds: Seconds;
  /** @internal Its file has the same bytes on every machine. */
  exact: boolean;
  /** @internal Of all its result's levels, as a GPU holds them. JSON has none. */
  gpuBytes: number;
  /** The `key` that its result will have. */
  key(): Promise<string>;
}

export interface Result {
  readonly report: Report;
  readonly contentType: string;
  readonly byteLength: number;
  /** The file in pieces of at most 1 MiB, for a stream or `writeFile`. Nothing is copied. */
  chunks(): Iterable<Uint8Array>;
  /** The whole file, as a copy. */
  bytes(): Uint8Array<ArrayBuffer>;
  /** A hex digest of the inputs and the recipe: the key for caches and ETags. */
  key(): Promise<string>;
  /**
   * Frees the file's memory now, which is quicker than leaving it to the garbage collector. Call it once every write
   * of its chunks has finished. `chunks()` and `bytes()` then throw. The inputs are never freed.
   */
  release(): void;
}

export interface AdapterReport {
  description: string;
  vendor: string;
  architecture: string;
  software: boolean;
  maxBindingBytes: number;
}

export interface Capabilities {
  version: string;
  operations: string[];
  formats: string[];
  /** File types that can be read. */
  inputs: string[];
  limits: Limits;
  backends: {
    gpu: { available: true; adapter: AdapterReport } | { available: false; reason: string };
    cpu: { available: true; threads: number };
    reference: { available: true };
  };
}

export interface Health {
  /** `unused`: no job has needed it yet. `reopening`: it was lost, and is not back yet. */
  gpu: 'unused' | 'absent' | 'open' | 'reopening';
  /** Devices that were lost or ran out of memory. */
  gpuFaults: number;
  /** Jobs that were run again after a fault of a device or a worker thread. */
  retries: number;
}

export interface Engine {
  run(job: JobSpec, inputs: readonly Input[], options?: RunOptions): Promise<Result>;
  /**
   * Judges a job's result by the oracle, and returns only the report, also when it fails. `backend` defaults to
   * `gpu`. With `parts.candidate` it judges that file instead, and `inputs` may be empty.
   */
  verify(job: VerifySpec, inputs: readonly Input[], options?: RunOptions): Promise<Verification>;
  /** Measures how two textures of one size differ. It returns the report also when they miss a threshold. */
  compare(
    options: CompareOptions,
    inputs: readonly Input[],
    runOptions?: Pick<RunOptions, 'signal'>,
  ): Promise<CompareReport>;
  /** Checks a job and resolves its options, without decoding anything. */
  plan(job: JobSpec, inputs: readonly Input[], options?: RunOptions): Promise<JobPlan>;
  /** Reads a file's header without decoding it. */
  inspect(input: Input): Promise<SourceInfo>;
  /** Opens the GPU, if it is not open yet, to report on it. */
  capabilities(): Promise<Capabilities>;
  /** The state of the engine now. It opens nothing, and never waits. */
  health(): Health;
  /** Waits for running jobs, then frees the device and the threads. */
  close(): Promise<void>;
}
