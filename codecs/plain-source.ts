import type { SourceInfo } from '../core/source.ts';
import type { Shape } from '../core/texture.ts';

/** One opaque, untagged image with its top row first. A reader overrides what its file says otherwise. */
export function plainSource(fileType: string, { format, width, height }: Shape): SourceInfo {
  return {
    fileType,
    format,
    width,
    height,
    levelCount: 1,
    layers: 1,
    cube: false,
    array: false,
    premultiplied: false,
    primaries: 'bt709',
    bottomUp: false,
    declaresFormat: false,
    hasAlpha: false,
    orientation: 1,
    warnings: [],
  };
}
