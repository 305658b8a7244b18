import { refuse, TexkilnError } from '../../core/errors.ts';
import { bindingBytes } from './work-builder.ts';
import { BUFFER_USAGE } from '../kernels/shared/webgpu-flags.ts';

/** A buffer from its start, or from a byte offset. */
export type BufferPlace = GPUBuffer | { buffer: GPUBuffer; offset?: number };

export function isBufferPlace(value: object): value is BufferPlace {
  return 'buffer' in value || 'mapState' in value;
}

export function checkBindable(device: GPUDevice, name: string, bytes: number): void {
  if (bytes <= bindingBytes(device)) return;
  throw new TexkilnError(
    'over-limit',
    `the ${name} takes ${bytes} bytes, and this device binds at most ${bindingBytes(device)}; request a larger maxStorageBufferBindingSize and maxBufferSize`,
  );
}

/** Exactly `size` bytes of a caller's buffer. */
export function rangeOf(device: GPUDevice, name: string, place: BufferPlace, size: number): GPUBufferBinding {
  if (!place || !isBufferPlace(place))
    refuse(`the ${name} is no buffer; give a GPUBuffer, or { buffer, offset }`);
  const { buffer, offset = 0 } = 'buffer' in place ? place : { buffer: place };
  const alignment = device.limits.minStorageBufferOffsetAlignment;
  if (!(buffer.usage & BUFFER_USAGE.STORAGE))
    refuse(`the ${name} cannot be bound; create it with STORAGE usage`);
  if (offset < 0 || offset % alignment !== 0)
    refuse(`the ${name}'s offset is ${offset}; use a multiple of ${alignment}`);
  if (offset + size > buffer.size) refuse(`the ${name} has ${buffer.size} bytes; it needs ${offset + size}`);
  checkBindable(device, name, size);
  return { buffer, offset, size };
}
