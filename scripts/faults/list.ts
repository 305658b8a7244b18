import { createHash } from 'node:crypto';
import type { Fault } from './fault.ts';
import { HOST_FAULTS } from './host.ts';
import { WASM_FAULTS } from './wasm.ts';
import { WGSL_FAULTS } from './wgsl.ts';

export interface ListedFault extends Fault {
  /** What the suite runs on to show it. */
  backend: 'gpu' | 'cpu';
}

function listed(kind: string, backend: ListedFault['backend'], faults: Fault[]): ListedFault[] {
  return faults.map((fault) => ({ ...fault, name: `${kind}: ${fault.name}`, backend }));
}

export const FAULTS = [
  ...listed('wgsl', 'gpu', WGSL_FAULTS),
  ...listed('wasm', 'cpu', WASM_FAULTS),
  ...listed('host', 'cpu', HOST_FAULTS),
];

/** The same seed gives the same faults. */
export function someOf(faults: ListedFault[], count: number, seed: string): ListedFault[] {
  const rank = ({ name }: Fault): number =>
    createHash('sha256').update(`${seed} ${name}`).digest().readUInt32BE();
  return faults.toSorted((a, b) => rank(a) - rank(b)).slice(0, count);
}
