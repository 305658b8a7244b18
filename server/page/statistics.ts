// The table and histogram of a `stats` report: of the user's own job, or of the picture in the viewer.

import { isInteger } from '../../core/formats.ts';
import type { Report } from '../../core/report.ts';
import { byId, element, show, table } from './elements.ts';
import { type Histogram, plot } from './histogram.ts';
import { figure } from './numbers.ts';
import { jobRunner } from './service.ts';
import { waitText } from './status.ts';
import { codeOfOne, type Picture, type Range } from './texels.ts';
import { lastStep } from './texture.ts';

type Figures = Record<'min' | 'mean' | 'max' | 'variance' | 'nonFinite', (number | null)[]> & {
  histogram?: Histogram;
};

let measuring = new AbortController();

function present({ min, mean, max, variance, nonFinite, histogram }: Figures, report: Report): Node[] {
  const deviation = variance.map((value) => (value === null ? null : Math.sqrt(value)));
  const columns = { min, mean, max, deviation, ...(nonFinite.some(Boolean) && { 'NaN, Inf': nonFinite }) };
  const rows = min.map((_, channel) => [
    element('b', { className: `channel-${'RGBA'[channel]}` }, 'RGBA'[channel]),
    ...Object.values(columns).map((column) => figure(column[channel])),
  ]);
  const figures = table(['channel', ...Object.keys(columns)], rows);
  return histogram ? [figures, plot(histogram, lastStep(report).histogramScale === 'log')] : [figures];
}

export function hideStatistics(): void {
  measuring.abort();
  byId('statistics').ariaBusy = null;
  show('statistics');
}

/** Shows the result of a `stats` job, with a choice of its layers and cubes. */
export function showStatistics(report: Report): void {
  const { layers, cubes = [] } = report.figures as Record<string, Figures[]>;
  const first = Number(report.options.onlyLayer ?? 0);
  const choice = element(
    'select',
    { ariaLabel: 'Statistics of' },
    ...layers.map((_, index) => new Option(`layer ${first + index}`)),
    ...cubes.map((_, index) => new Option(`cube ${index}`)),
  );
  const body = element('div', {}, ...present(layers[0], report));
  choice.addEventListener('change', () =>
    body.replaceChildren(...present([...layers, ...cubes][choice.selectedIndex], report)),
  );
  show('statistics', element('h2', {}, 'Statistics of ', choice.length > 1 ? choice : choice.value), body);
}

/** `stats` takes normalized values from 0 to 1, where a range is in codes. */
function histogramOptions({ format }: Picture, range: Range | undefined): object {
  if (!range || range[0] === range[1]) return {};
  const [histogramMin, histogramMax] = range.map((code) =>
    isInteger(format) ? code : code / codeOfOne(format, 0),
  );
  return { histogramMin, histogramMax };
}

/** Has the service measure a picture, with a histogram over `range` if there is one. */
export async function measure(name: string, picture: Picture, range: Range | undefined): Promise<void> {
  measuring.abort();
  measuring = new AbortController();
  const { signal } = measuring;
  const { format, width, height, data } = picture;
  const run = jobRunner(byId('api-key', HTMLInputElement).value, signal, (progress) => {
    if (progress.stage === 'wait') show('statistics', waitText(progress.seconds));
  });
  byId('statistics').ariaBusy = 'true';
  const raw = { rawFormat: format.name, rawWidth: width, rawHeight: height };
  try {
    const { report } = await run({ op: 'stats', role: 'data', ...raw, ...histogramOptions(picture, range) }, [
      new Blob([data]),
    ]);
    const [figures] = report.figures.layers as Figures[];
    show('statistics', element('h2', {}, `Statistics of ${name}`), ...present(figures, report));
  } catch (error) {
    if (!signal.aborted)
      show('statistics', element('h2', {}, `No statistics of ${name}`), (error as Error).message);
  }
  if (!signal.aborted) byId('statistics').ariaBusy = null;
}
