import { alignUp } from '../kernels/shared/pass.ts';
import { compile, type Shader } from './compile.ts';
import { BUFFER_USAGE, COMPUTE_STAGE } from './flags.ts';
import { workOf, type Command, type Copy, type Work } from './work.ts';

/** A resource, with its entry in a layout. */
export type Binding = Omit<GPUBindGroupLayoutEntry, 'visibility'> & { resource: GPUBindingResource };

/** No kernel declares a larger uniform. */
export const UNIFORM_BYTES = 1024;

export function bufferBinding(
  binding: number,
  type: GPUBufferBindingType,
  resource: GPUBufferBinding,
): Binding {
  return { binding, buffer: { type }, resource };
}

/** The most bytes that one storage binding can have. */
export function bindingBytes({ limits }: GPUDevice): number {
  return Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
}

/** Work while it is put together. It owns its buffers until it is finished. */
export class Draft {
  readonly device: GPUDevice;
  readonly #commands: Command[] = [];
  readonly #buffers: GPUBuffer[] = [];

  /** Leaves nothing allocated if `fill` throws. */
  static async work(device: GPUDevice, fill: (draft: Draft) => Promise<void>): Promise<Work> {
    const draft = new Draft(device);
    try {
      await fill(draft);
    } catch (error) {
      for (const buffer of draft.#buffers) buffer.destroy();
      throw error;
    }
    return workOf(draft.#commands, draft.#buffers);
  }

  private constructor(device: GPUDevice) {
    this.device = device;
  }

  storage(bytes: number): GPUBuffer {
    const { STORAGE, COPY_SRC, COPY_DST } = BUFFER_USAGE;
    return this.#create({ size: alignUp(bytes, 16), usage: STORAGE | COPY_SRC | COPY_DST });
  }

  /** Constant words, which may be bound as storage or as a uniform. The queue is not used. */
  words(words: ArrayLike<number>, leastBytes = 16): GPUBuffer {
    const size = alignUp(Math.max(4 * words.length, leastBytes), 16);
    const usage = BUFFER_USAGE.STORAGE | BUFFER_USAGE.UNIFORM;
    const buffer = this.#create({ size, usage, mappedAtCreation: true });
    new Uint32Array(buffer.getMappedRange()).set(words);
    buffer.unmap();
    return buffer;
  }

  copy(copy: Copy): void {
    this.#commands.push(copy);
  }

  async dispatch(shader: Shader, groups: Binding[][], [x, y = 1, z = 1]: number[]): Promise<void> {
    const entries = groups.map((group) =>
      group.map(({ binding, buffer, texture, storageTexture }) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer,
        texture,
        storageTexture,
      })),
    );
    const { pipeline, layouts } = await compile(this.device, shader, entries);
    const bindGroups = groups.map((group, index) =>
      this.device.createBindGroup({
        label: `texkiln ${shader.name}`,
        layout: layouts[index],
        entries: group.map(({ binding, resource }) => ({ binding, resource })),
      }),
    );
    if (shader.hooks?.bindGroup) bindGroups.push(shader.hooks.bindGroup);
    this.#commands.push({ pipeline, bindGroups, workgroups: [x, y, z], wgsl: shader.code });
  }

  #create(descriptor: GPUBufferDescriptor): GPUBuffer {
    const buffer = this.device.createBuffer({ label: 'texkiln', ...descriptor });
    this.#buffers.push(buffer);
    return buffer;
  }
}

/** Workgroups of 128 for a kernel that strides over its items. */
export function striding(items: number): number[] {
  return [Math.min(Math.ceil(items / 128), 65535)];
}
