import { TexkilnError } from '../../core/errors.ts';

/** One dispatch, for a caller that records it itself. */
export interface Dispatch {
  pipeline: GPUComputePipeline;
  /** By group index. */
  bindGroups: GPUBindGroup[];
  workgroups: [x: number, y: number, z: number];
  /** The pipeline's whole shader. */
  wgsl: string;
}

/** Work that is prepared once and recorded any number of times. It never submits and never reads back. */
export interface Work {
  /** In order. They are the whole work unless it `needsCopies`. */
  readonly dispatches: readonly Dispatch[];
  /** It copies between textures and buffers, which only `encode` can record. */
  readonly needsCopies: boolean;
  encode(encoder: GPUCommandEncoder): void;
  /** Records into an open pass, whose pipeline and bind groups it changes. */
  encodePass(pass: GPUComputePassEncoder): void;
  /** Destroys the buffers that it allocated. Submit what was recorded first. */
  release(): void;
}

export type Copy = (encoder: GPUCommandEncoder) => void;
export type Command = Dispatch | Copy;

function record(pass: GPUComputePassEncoder, { pipeline, bindGroups, workgroups }: Dispatch): void {
  pass.setPipeline(pipeline);
  for (const [index, bindGroup] of bindGroups.entries()) pass.setBindGroup(index, bindGroup);
  pass.dispatchWorkgroups(...workgroups);
}

export function workOf(commands: Command[], buffers: GPUBuffer[]): Work {
  const dispatches = commands.filter((command) => typeof command !== 'function');
  const needsCopies = dispatches.length < commands.length;
  let released = false;
  const checkAlive = (): void => {
    if (released) throw new TexkilnError('bad-request', 'this work was released; prepare it again');
  };
  return {
    dispatches,
    needsCopies,
    encode(encoder) {
      checkAlive();
      let pass: GPUComputePassEncoder | undefined;
      for (const command of commands) {
        if (typeof command === 'function') {
          pass?.end();
          pass = undefined;
          command(encoder);
        } else {
          pass ??= encoder.beginComputePass({ label: 'texkiln' });
          record(pass, command);
        }
      }
      pass?.end();
    },
    encodePass(pass) {
      checkAlive();
      if (needsCopies) {
        throw new TexkilnError(
          'bad-request',
          'this work copies texels, which a pass cannot hold; use encode, or a texture with TEXTURE_BINDING and STORAGE_BINDING',
        );
      }
      for (const dispatch of dispatches) record(pass, dispatch);
    },
    release() {
      released = true;
      for (const buffer of buffers) buffer.destroy();
    },
  };
}
