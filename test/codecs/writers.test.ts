import { expect, test } from 'vitest';
import { writerFor } from '../../codecs/writers.ts';
import { containerNames, CONTAINERS } from '../../core/containers.ts';
import { noiseTexture } from '../../fixtures/texture.ts';

test.each(containerNames())(
  'the container %s has a writer, which says where its level lies',
  async (name) => {
    const [format = 'rgba8unorm'] = CONTAINERS[name].formats ?? [];
    const texture = noiseTexture({ format, width: 5, height: 3, levelCount: 1 });
    const { pieces, levels } = await (await writerFor(name)).write(texture, { metadata: {} });
    expect(levels).toMatchObject([{ width: 5, height: 3, layers: 1 }]);
    expect(levels[0].offset + levels[0].byteLength).toBe(Buffer.concat(pieces).length);
  },
);
