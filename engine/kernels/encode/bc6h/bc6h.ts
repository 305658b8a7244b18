import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import { joinTables, once } from '../../shared/pass.ts';
import { Bc6hParams } from '../../structs.generated.ts';
import { BC6H_BITS, layoutTable } from './bc6h-modes.ts';
import type { Encoder } from '../encoder.ts';
import { LINE_PARTS, searchesFrom } from '../lines/line-search.ts';
import { partitionTable } from '../lines/partitions.ts';

const search = searchesFrom([0, 0], [0, 4], [4, 0], [-2, -2]);

const LIMITS: Record<Effort, Omit<Bc6hParams, 'block' | 'modes'> & { cost: number }> = {
  fast: { partitions: 0, triedModes: 1, rough: search(0, 0), finalists: 1, thorough: search(1, 2), cost: 8 },
  normal: {
    partitions: 2,
    triedModes: 1,
    rough: search(1, 1),
    finalists: 1,
    thorough: search(2, 1),
    cost: 25,
  },
  best: {
    partitions: 8,
    triedModes: 2,
    rough: search(1, 1),
    finalists: 2,
    thorough: search(4, 2, 1),
    cost: 200,
  },
};

const table = once(() => joinTables([partitionTable(), layoutTable()]).words);

export function bc6hEncoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  const { cost, ...limits } = LIMITS[effort];
  return {
    name: 'encodeBc6h',
    wgsl: [...LINE_PARTS, 'bitCodes', 'partitions', 'bc6hModes', 'bc6hIndices', 'bc6h'],
    cost,
    table,
    params: (block) => pack(Bc6hParams, { block, modes: BC6H_BITS, ...limits }),
  };
}
