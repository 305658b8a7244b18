// One of the service's passes over a whole image, from a buffer to a buffer.

import { imageBytes } from '../../core/texture.ts';
import { bandStages } from '../kernels/shared/bands.ts';
import { alignUp, destinationBytes, type Band, type Pass } from '../kernels/shared/pass.ts';
import { checkBindable } from './buffers.ts';
import { shaderOf } from './compile.ts';
import { bufferBinding, type WorkBuilder } from './work-builder.ts';

function wholeBand(pass: Pass): Band {
  return pass.band({ first: 0, count: pass.outputs[0].height });
}

/** Room for the result of this pass, or of the same on a smaller image. */
export function destinationFor(builder: WorkBuilder, pass: Pass): GPUBuffer {
  const bytes = destinationBytes(pass, wholeBand(pass));
  checkBindable(builder.device, 'working copy of the image', bytes);
  return builder.storage(bytes);
}

/** Adds a pass as the service binds it, and returns where its result is. */
export async function addBufferPass(
  builder: WorkBuilder,
  pass: Pass,
  source: GPUBufferBinding,
  dest = destinationFor(builder, pass),
): Promise<GPUBufferBinding> {
  const band = wholeBand(pass);
  const shared = [
    bufferBinding(1, 'read-only-storage', source),
    bufferBinding(2, 'storage', { buffer: dest }),
    bufferBinding(3, 'read-only-storage', { buffer: builder.words(pass.table()) }),
  ];
  const scratch = pass.kernel.scratch
    ? [[bufferBinding(0, 'storage', { buffer: builder.storage(band.scratchBytes!) })]]
    : [];
  for (const { kernel, params, workgroups } of bandStages(pass, band)) {
    const bindings = [...shared, ...builder.paramBindings(params)];
    await builder.dispatch(shaderOf(kernel), [bindings, ...scratch], workgroups);
  }
  return { buffer: dest, offset: band.regions[0].offset, size: alignUp(imageBytes(pass.outputs[0]), 4) };
}
