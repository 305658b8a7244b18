import { UNIFORM_BYTES } from '../kernels/shaders.ts';
import { alignUp } from '../kernels/shared/pass.ts';
import { BUFFER_USAGE, COMPUTE_STAGE } from '../kernels/shared/webgpu-flags.ts';
import { compile, type Shader } from './compile.ts';
import { workOf, type Command, type Copy, type Work } from './work.ts';

/** A resource, with its entry in a layout. */
export type Binding = Omit<GPUBindGroupLayoutEntry, 'visibility'> & { resource: GPUBindingResource };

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

/** Collects the commands of a `Work`, and owns its buffers until it is built. */
export class WorkBuilder {
  readonly device: GPUDevice;
  readonly #commands: Command[] = [];
  readonly #buffers: GPUBuffer[] = [];

  /** Leaves nothing allocated if `fill` throws. */
  static async build(device: GPUDevice, fill: (builder: WorkBuilder) => Promise<void>): Promise<Work> {
    const builder = new WorkBuilder(device);
    try {
      await fill(builder);
    } catch (error) {
      for (const buffer of builder.#buffers) buffer.destroy();
      throw error;
    }
    return workOf(builder.#commands, builder.#buffers);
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

  /** A pass's parameters, bound twice as the `gpu` backend binds them. */
  paramBindings(params: Uint32Array): Binding[] {
    const buffer = this.words(params, UNIFORM_BYTES);
    return [
      bufferBinding(0, 'read-only-storage', { buffer }),
      bufferBinding(5, 'uniform', { buffer, size: UNIFORM_BYTES }),
    ];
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
