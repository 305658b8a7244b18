import type { WgslPart } from '../shared/pass.ts';
import type { BlockParams } from '../structs.generated.ts';

/** What a block format adds to block.wgsl and block.as.ts. */
export interface Encoder {
  /** Of its twin. */
  name: string;
  wgsl: WgslPart[];
  /** As `Pass.cost`. */
  cost: number;
  table?: () => Uint32Array;
  params: (block: BlockParams) => Uint32Array;
}
