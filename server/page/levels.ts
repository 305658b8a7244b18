// The choice of level and layer, which the viewer and the statistics follow.

import type { Client } from '../../client/index.ts';
import { byId, element, show } from './elements.ts';
import type { Preview } from './preview.ts';
import { measure, showStatistics } from './statistics.ts';
import { createViewer } from './viewer.ts';

const FACES = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];

const view = createViewer();

/** Lasts until `signal` fires. */
export function showLevels(preview: Preview, client: Client, signal: AbortSignal): void {
  const { levels, firstLevel, cube, note } = preview;
  const [level, layer] = [byId('level', HTMLSelectElement), byId('layer', HTMLSelectElement)];
  const [{ layers }] = levels;
  let measuring = new AbortController();

  async function choose(): Promise<void> {
    const picture = preview.picture(level.selectedIndex, layer.selectedIndex);
    view(picture);
    measuring.abort();
    measuring = new AbortController();
    const current = AbortSignal.any([signal, measuring.signal]);
    const place = `level ${firstLevel + level.selectedIndex}${layers > 1 ? `, layer ${layer.selectedIndex}` : ''}`;
    try {
      showStatistics(`Statistics of ${place}, as stored`, await measure(client, picture, current));
    } catch (error) {
      if (!current.aborted)
        show('statistics', element('h2', {}, `No statistics of ${place}`), (error as Error).message);
    }
  }

  level.replaceChildren(
    ...levels.map(({ width, height }, index) => new Option(`${firstLevel + index}: ${width}×${height}`)),
  );
  layer.replaceChildren(
    ...Array.from(
      { length: layers },
      (_, index) => new Option(cube ? `${index}: ${FACES[index % 6]}` : `${index}`),
    ),
  );
  byId('layer-field').hidden = layers === 1;
  byId('viewer').hidden = false;
  if (note) show('preview-note', note);
  for (const control of [level, layer]) control.addEventListener('change', () => void choose(), { signal });
  void choose();
}
