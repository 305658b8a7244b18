// What `inspect` says of a file.

import type { Limits } from '../../core/limits.ts';
import { imageBytes, imageCount, levelExtent } from '../../core/texture.ts';
import type { Input, SourceInfo as PublicInfo } from '../types.ts';
import { inspectFile } from './inputs.ts';

export async function describeFile(input: Input, limits: Limits): Promise<PublicInfo> {
  const { info, bytes } = await inspectFile(input, { limits });
  const {
    space: _space,
    grey: _grey,
    revisions: _revisions,
    openExrCube: _cube,
    markedOptions: _marked,
    blocks,
    levelBytes,
    ...header
  } = info;
  const levels = Array.from({ length: info.levelCount }, (_, level) => {
    const extent = levelExtent(info, level);
    const gpuBytes = imageBytes({ ...extent, format: blocks ?? info.format }) * imageCount(info, level);
    return { ...extent, ...(levelBytes && { fileBytes: levelBytes[level] }), gpuBytes };
  });
  return {
    ...header,
    format: info.format as PublicInfo['format'],
    storedFormat: info.storedFormat ?? blocks ?? info.format,
    fileBytes: bytes.length,
    gpuBytes: levels.reduce((sum, { gpuBytes }) => sum + gpuBytes, 0),
    levels,
  };
}
