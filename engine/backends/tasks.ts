// What a worker thread can be asked to do. All but the commonest tasks load their code on first use, so that a thread starts fast.

import type { CompressedStrip } from '../../codecs/basis/compress-strip.ts';
import type { EncodedFile, PlainPng, ReadOptions } from '../../codecs/codec.ts';
import type { BlockFormat } from '../../core/block-formats.ts';
import type { LevelVerdict } from '../../core/report.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Counts } from '../../core/steps/counts.ts';
import type { HostStep } from '../../core/steps/host.ts';
import type { Outcome, Step } from '../../core/steps/step.ts';
import type { Image, Texture } from '../../core/texture.ts';
import type { Evidence } from '../../oracle/judge.ts';
import { piecesFrom, type BytePipe } from '../runtime/byte-pipe.ts';
import type { Backend } from './backend.ts';
import { decodePlainPng } from './cpu/png-decoder.ts';
import { instantiate, type KernelCall } from './cpu/wasm.ts';

let runKernel: (call: KernelCall) => void;
let backend: Backend | undefined;

export const TASKS = {
  loadKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): void {
    runKernel = instantiate(module, memory);
  },

  runKernel(call: KernelCall): void {
    runKernel(call);
  },

  async decode(bytes: Uint8Array, info: SourceInfo, options: ReadOptions): Promise<Image[][]> {
    const { readerFor } = await import('../../codecs/readers.ts');
    return readerFor(bytes, options).decode(bytes, info, options);
  },

  decodePlainPng(
    file: BytePipe,
    layout: PlainPng,
    kernels: WebAssembly.Module,
  ): Promise<Uint8Array | undefined> {
    return decodePlainPng(piecesFrom(file), layout, kernels);
  },

  async execute(steps: Step[], ...work: Parameters<Backend['execute']>): Promise<[Step[], Outcome]> {
    const { CpuBackend } = await import('./cpu/cpu-backend.ts');
    return [steps, await (backend ??= new CpuBackend()).execute(...work)];
  },

  async evaluate(steps: Step[], wanted: Step[], sources: Map<Step, Image>): Promise<[Step[], Outcome]> {
    const { evaluate } = await import('../../oracle/evaluate.ts');
    return [steps, evaluate(wanted, sources)];
  },

  async runHostStep(step: HostStep, inputs: Image[]): Promise<[Image, Counts]> {
    const { runHostStep } = await import('../kernels/host/run-host-step.ts');
    return runHostStep(step, inputs);
  },

  async judge(evidence: Evidence): Promise<LevelVerdict[]> {
    const { judge } = await import('../../oracle/judge.ts');
    return judge(evidence);
  },

  async writeExr(texture: Texture): Promise<EncodedFile> {
    const { writeExr } = await import('../../codecs/exr/writer.ts');
    return writeExr(texture);
  },

  async compressStrip(strip: Image, format: BlockFormat): Promise<CompressedStrip> {
    const { compressStrip } = await import('../../codecs/basis/compress-strip.ts');
    return compressStrip(strip, format);
  },

  async compress(layers: Uint8Array[], level: number): Promise<Uint8Array> {
    const { compressZstd } = await import('../../codecs/zstd.ts');
    return compressZstd(layers, level);
  },
};

export type Tasks = typeof TASKS;
