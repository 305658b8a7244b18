// The choice of level and layer, which the viewer and the statistics follow.

import type { Client } from '../../client/index.ts';
import { byId, element, show, sizeText } from './elements.ts';
import type { Preview } from './preview.ts';
import { measure, showStatistics } from './statistics.ts';
import { createViewer } from './viewer.ts';

const FACES = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];

const view = createViewer();

/** Lasts until `signal` fires. */
export function showLevels(preview: Preview, client: Client, signal: AbortSignal): void {
  const { levels, firstLevel, cube } = preview;
  const [level, layer] = [byId('level', HTMLSelectElement), byId('layer', HTMLSelectElement)];
  // The slices of a volume take the place of layers.
  const [{ depth, layers: layerCount }] = levels;
  const layers = depth ?? layerCount;
  let measuring = new AbortController();

  async function choose(): Promise<void> {
    // A smaller level of a volume has fewer slices.
    const count = levels[level.selectedIndex].depth ?? layers;
    for (const option of layer.options) option.disabled = option.index >= count;
    layer.selectedIndex = Math.min(layer.selectedIndex, count - 1);
    const picture = preview.picture(level.selectedIndex, layer.selectedIndex);
    view(picture);
    measuring.abort();
    measuring = new AbortController();
    const current = AbortSignal.any([signal, measuring.signal]);
    const place = `level ${firstLevel + level.selectedIndex}${layers > 1 ? `, ${depth ? 'slice' : 'layer'} ${layer.selectedIndex}` : ''}`;
    try {
      showStatistics(`Statistics of ${place}, as stored`, await measure(client, picture, current));
    } catch (error) {
      if (!current.aborted)
        show('statistics', element('h2', {}, `No statistics of ${place}`), (error as Error).message);
    }
  }

  level.replaceChildren(
    ...levels.map((extent, index) => new Option(`${firstLevel + index}: ${sizeText(extent)}`)),
  );
  layer.replaceChildren(
    ...Array.from(
      { length: layers },
      (_, index) => new Option(cube ? `${index}: ${FACES[index % 6]}` : `${index}`),
    ),
  );
  byId('layer-field').hidden = layers === 1;
  byId('viewer').hidden = false;
  for (const control of [level, layer]) control.addEventListener('change', () => void choose(), { signal });
  void choose();
}
