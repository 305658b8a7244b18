// What a worker thread can be asked to do. All but the commonest tasks load their code on first use, so that a thread starts fast.

import type { EncodedFile, PlainPng, ReadOptions } from '../../codecs/codec.ts';
import type { ContainerName } from '../../core/containers.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { RdoStep } from '../../core/steps/blocks.ts';
import type { Counts } from '../../core/steps/counts.ts';
import type { HostStep } from '../../core/steps/host.ts';
import type { Step } from '../../core/steps/step.ts';
import type { Image, Texture } from '../../core/texture.ts';
import type * as OracleWork from '../../oracle/work.ts';
import type { StripPair, Sums } from '../../oracle/compare/measure.ts';
import type { EncodedImage, Etc1sSettings } from '../kernels/etc1s/etc1s.ts';
import type { Etc1sKernels } from '../kernels/etc1s/kernels.ts';
import { piecesFrom, type BytePipe } from '../runtime/byte-pipe.ts';
import type { FileDigest } from '../runtime/digest-file.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';
import { buffersOf, type Answer } from '../runtime/thread.ts';
import { decodePlainPng } from './cpu/png-decoder.ts';
import { createMemory, instantiate, type KernelCall } from './cpu/wasm.ts';
import { imageBuffers } from './images.ts';

export type OracleCall = [name: keyof typeof OracleWork, ...args: unknown[]];

let runKernel: (call: KernelCall) => void;
let etc1sKernels: Etc1sKernels | undefined;

async function optimize(step: RdoStep, [texels, blocks]: Image[]): Promise<[Image, Counts]> {
  const [{ optimizeStrip }, { renewUastcHints }] = await Promise.all([
    import('../kernels/rdo/rdo.ts'),
    import('./cpu/uastc-hints.ts'),
  ]);
  return [blocks, optimizeStrip(step, texels, blocks, renewUastcHints)];
}

export const TASKS = {
  async loadKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): Promise<Answer<void>> {
    runKernel = instantiate(module, memory);
    return { value: undefined };
  },

  async runKernel(call: KernelCall): Promise<Answer<void>> {
    return { value: runKernel(call) };
  },

  async decode(bytes: Uint8Array, info: SourceInfo, options: ReadOptions): Promise<Answer<Image[][]>> {
    const { readerFor } = await import('../../codecs/readers.ts');
    const images = await readerFor(bytes, options).decode(bytes, info, options);
    return { value: images, transfer: imageBuffers(images.flat()) };
  },

  async decodePlainPng(
    file: BytePipe,
    layout: PlainPng,
    kernels: WebAssembly.Module,
  ): Promise<Answer<Uint8Array | undefined>> {
    const texels = await decodePlainPng(piecesFrom(file), layout, kernels);
    return { value: texels, transfer: texels && buffersOf([texels]) };
  },

  /** The thread has copies of the steps, so it answers in the order of `steps` and not by step. */
  async evaluate(
    steps: Step[],
    wanted: Step[],
    sources: Map<Step, Image>,
  ): Promise<Answer<[Image | undefined, Counts | undefined][]>> {
    const { evaluate } = await import('../../oracle/evaluate.ts');
    const { images, countsByStep } = evaluate(wanted, sources);
    return {
      value: steps.map((step) => [images.get(step), countsByStep.get(step)]),
      transfer: imageBuffers([...images.values()]),
    };
  },

  async runHostStep(step: HostStep, inputs: Image[]): Promise<Answer<[Image, Counts]>> {
    const { runHostStep } = await import('../kernels/host/run-host-step.ts');
    const [image, counts] = await (step.kind === 'rdo' ? optimize(step, inputs) : runHostStep(step, inputs));
    return { value: [image, counts], transfer: imageBuffers([image]) };
  },

  async encodeEtc1s(
    images: Image[][],
    settings: Etc1sSettings,
    kernels: WebAssembly.Module,
  ): Promise<Answer<EncodedImage[][]>> {
    const [{ encodeEtc1s }, { instantiateEtc1s }] = await Promise.all([
      import('../kernels/etc1s/etc1s.ts'),
      import('../kernels/etc1s/kernels.ts'),
    ]);
    const value = encodeEtc1s(images, settings, (etc1sKernels ??= instantiateEtc1s(kernels, createMemory())));
    return {
      value,
      transfer: imageBuffers(value.flat().flatMap(({ coded, decoded }) => [coded, decoded ?? coded])),
    };
  },

  /** The thread owns `copies`, and frees them at once: the oracle leaves too little garbage to bring on a collection. */
  async consult(calls: OracleCall[], copies: Uint8Array[]): Promise<Answer<unknown[]>> {
    const [work, { discard }] = await Promise.all([
      import('../../oracle/work.ts'),
      import('../../codecs/discard.ts'),
    ]);
    const value = calls.map(([name, ...args]) => (work[name] as (...args: unknown[]) => unknown)(...args));
    buffersOf(copies).forEach(discard);
    return { value };
  },

  async measure(strip: StripPair): Promise<Answer<Sums>> {
    const { measure } = await import('../../oracle/compare/measure.ts');
    return { value: measure(strip) };
  },

  async paintDifference(strip: StripPair, largest: number): Promise<Answer<Uint8Array>> {
    const { paint } = await import('../../oracle/compare/measure.ts');
    const colors = paint(strip, largest);
    return { value: colors, transfer: buffersOf([colors]) };
  },

  async write(container: ContainerName, texture: Texture): Promise<Answer<EncodedFile>> {
    const { writerFor } = await import('../../codecs/writers.ts');
    const file = await (await writerFor(container)).write(texture, { metadata: {} });
    return { value: file, transfer: buffersOf(file.pieces) };
  },

  async digestFile(path: string, keep: boolean): Promise<Answer<FileDigest>> {
    const { digestFile } = await import('../runtime/digest-file.ts');
    const read = digestFile(path, keep);
    return { value: read, transfer: read.bytes && buffersOf([read.bytes]) };
  },

  async compress(layers: Uint8Array[], level: number): Promise<Answer<Uint8Array>> {
    const { compressZstd } = await import('../../codecs/zstd.ts');
    const frame = await compressZstd(layers, level);
    return { value: frame, transfer: buffersOf([frame]) };
  },
};

export type Tasks = typeof TASKS;

/** The engine's one pool. */
export type Threads = ThreadPool<Tasks>;
