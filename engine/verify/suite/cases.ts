// A case's name is its identity in a baseline, so a case whose input or options change needs a new one.

import { artistCases } from './artist-cases.ts';
import { blockCases } from './block-cases.ts';
import { brdfCases } from './brdf-cases.ts';
import type { Case } from './case.ts';
import { chainCases } from './chain-cases.ts';
import { operationCases } from './operation-cases.ts';
import { pngCases } from './png-cases.ts';
import { skyCases } from './sky-cases.ts';
import { volumeCases } from './volume-cases.ts';

export interface Selection {
  quick?: boolean;
  /** Words, separated by commas. A case is chosen if its name holds all of them. */
  filter?: string;
}

export function suiteCases({ quick, filter = '' }: Selection = {}): Case[] {
  const words = filter.toLowerCase().split(',');
  return [chainCases, artistCases, operationCases, skyCases, brdfCases, pngCases, blockCases, volumeCases]
    .flatMap((casesOf) => casesOf())
    .filter((entry) => (entry.quick || !quick) && words.every((word) => entry.name.includes(word.trim())));
}
