import type { Client, Report } from '../../client/index.ts';
import { element, figure, show, table } from './elements.ts';
import type { Picture } from './texels.ts';

interface Histogram {
  edges: number[];
  counts: number[][];
  below: number[];
  above: number[];
}

type Figures = Record<'min' | 'mean' | 'max' | 'variance' | 'nonFinite', (number | null)[]> & {
  histogram?: Histogram;
};

const SVG = 'http://www.w3.org/2000/svg';

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** Heights are square roots, so that one full bin, such as opaque alpha, does not flatten the rest. */
function plot({ edges, counts, below, above }: Histogram): Node[] {
  const tallest = Math.max(1, ...counts.flat());
  const chart = svgElement('svg', {
    class: 'histogram',
    viewBox: `0 0 ${edges.length - 1} 1`,
    preserveAspectRatio: 'none',
    role: 'img',
    'aria-label': 'Histogram',
  });
  for (const [channel, bins] of counts.entries()) {
    const steps = bins.map((count) => `V${1 - Math.sqrt(count / tallest)}h1`).join('');
    chart.append(svgElement('path', { class: `channel-${'RGBA'[channel]}`, d: `M0 1${steps}V1` }));
  }
  const outside = [...below, ...above].reduce((sum, count) => sum + count, 0);
  const caption = `height is √count${outside > 0 ? `; ${outside} values lie outside` : ''}`;
  const labels = [figure(edges[0]), caption, figure(edges[edges.length - 1])];
  return [chart, element('small', { className: 'axis' }, ...labels.map((text) => element('span', {}, text)))];
}

/** Shows the first layer of a `stats` report. */
export function showStatistics(title: string, report: Report): void {
  const [{ min, mean, max, variance, nonFinite, histogram }] = report.figures.layers as Figures[];
  const rows = min.map((_, channel) => {
    const deviation = variance[channel] === null ? null : Math.sqrt(variance[channel]);
    return [
      'RGBA'[channel],
      ...[min[channel], mean[channel], max[channel], deviation, nonFinite[channel]].map(figure),
    ];
  });
  const figures = table(['channel', 'min', 'mean', 'max', 'deviation', 'NaN, Inf'], rows);
  show('statistics', element('h2', {}, title), figures, ...(histogram ? plot(histogram) : []));
}

export async function measure(
  client: Client,
  { format, width, height, data }: Picture,
  signal: AbortSignal,
): Promise<Report> {
  const job = { op: 'stats', role: 'data', rawFormat: format.name, rawWidth: width, rawHeight: height };
  return (await client.run(job, [new Blob([data])], { signal })).report;
}
