// A DWA chunk codes one layer's colour after another without naming them. OpenEXR 3.4 takes the layers as their
// channels come, and 3.1 sorts them by name. The two differ beside unlayered colour, or between "a" and "a b".

import { layerOf, suffixOf, type NamedChannel } from './channel-choice.ts';
import { compressionOf } from './chunks.ts';

/** Whether versions of OpenEXR take this channel's values from different layers. */
export function layerIsDisputed({ part, channel }: NamedChannel): boolean {
  if (compressionOf(part).name !== 'dwa' || !/^[RGB]$/.test(suffixOf(channel.name))) return false;
  const counts = new Map(part.channels.map(({ name }) => [layerOf(name), 0]));
  for (const { name, type } of part.channels) {
    if (type !== 'uint' && /^[RGB]$/.test(suffixOf(name)))
      counts.set(layerOf(name), (counts.get(layerOf(name)) ?? 0) + 1);
  }
  const layers = [...counts.keys()].filter((layer) => counts.get(layer) === 3);
  return layers.indexOf(layerOf(channel.name)) !== layers.toSorted().indexOf(layerOf(channel.name));
}
