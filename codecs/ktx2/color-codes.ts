import { TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf } from '../../core/color/space.ts';
import type { Format } from '../../core/formats.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Primaries } from '../../core/texture.ts';
import { unknownPrimaries } from '../chromaticities.ts';
import { PRIMARIES, TRANSFER, type ColorCodes } from './dfd.ts';

function taggedTransfer(code: number): SourceInfo['taggedTransfer'] {
  if (code === 0) return undefined;
  if (code === TRANSFER.srgb) return 'srgb';
  return code === TRANSFER.linear ? 'linear' : 'other';
}

/** A curve that the format does not imply. */
function taggedSpace(code: number, primaries: Primaries, { encoding }: Format): SourceInfo['space'] {
  const name = (['srgb', 'itu', 'adobe-rgb'] as const).find((transfer) => TRANSFER[transfer] === code);
  if (!name || encoding !== 'unorm') return undefined;
  return spaceOf(CHROMATICITIES[primaries === 'unspecified' ? 'bt709' : primaries], TRANSFERS[name]);
}

/** What a data format descriptor's numbers say of a texture's colour. */
export function describeColor(
  codes: ColorCodes,
  format: Format,
): Pick<SourceInfo, 'primaries' | 'taggedTransfer' | 'space' | 'warnings'> {
  const known = Object.entries(PRIMARIES).find(([, code]) => code === codes.primaries);
  const { primaries, warnings } = known
    ? { primaries: known[0] as Primaries, warnings: [] }
    : unknownPrimaries(`number ${codes.primaries} of the data format descriptor`);
  return {
    primaries,
    taggedTransfer: taggedTransfer(codes.transfer),
    space: taggedSpace(codes.transfer, primaries, format),
    warnings,
  };
}
