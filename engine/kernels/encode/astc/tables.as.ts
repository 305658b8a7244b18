// What the ASTC encoder looks up. astc-tables.wgsl describes the tables.

import { lookUp, params } from '../../shared/memory.as';
import { and, shr, splat, Vec, vec4, w, x, y, z } from '../../shared/vector.as';
import {
  AstcGrid,
  AstcParams,
  AstcTables,
  ENDPOINT_QUANTIZER_WORDS,
  WEIGHT_QUANTIZER_WORDS,
} from '../../structs.as.generated';

export function options(): AstcParams {
  return changetype<AstcParams>(params);
}

export function tables(): AstcTables {
  return options().tables;
}

export function weightRangeOf(mode: u32): u32 {
  return (mode >> 11) & 15;
}

export function weightBitsOf(mode: u32): u32 {
  return (mode >> 15) & 127;
}

export function gridOf(mode: u32): AstcGrid {
  return tables().grids[mode >> 22];
}

export function weightQuantizer(mode: u32): u32 {
  return tables().weightQuantizers + WEIGHT_QUANTIZER_WORDS * weightRangeOf(mode);
}

export function endpointQuantizer(range: u32): u32 {
  return tables().endpointQuantizers + ENDPOINT_QUANTIZER_WORDS * range;
}

export function lookUpEach(start: u32, at: Vec): Vec {
  return vec4(lookUp(start + x(at)), lookUp(start + y(at)), lookUp(start + z(at)), lookUp(start + w(at)));
}

/** Of a quantizer's words. */
export function levelsOf(words: Vec, above: bool): Vec {
  return and(above ? shr(words, 8) : words, splat(255));
}
