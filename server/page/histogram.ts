import { element } from './elements.ts';
import { counted, figure } from './numbers.ts';

export interface Histogram {
  edges: number[];
  counts: number[][];
  below: number[];
  above: number[];
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function ticks(className: string, labels: string[]): HTMLElement {
  return element('div', { className }, ...labels.map((label) => element('span', {}, label)));
}

/** Heights are square roots, so that one full bin, such as opaque alpha, does not flatten the rest. */
export function plot({ edges, counts, below, above }: Histogram, isLogarithmic: boolean): HTMLElement {
  const bins = edges.length - 1;
  const tallest = Math.max(1, ...counts.flat());
  const chart = svgElement('svg', {
    viewBox: `0 0 ${bins} 1`,
    preserveAspectRatio: 'none',
    role: 'img',
    'aria-label': 'Histogram',
  });
  for (const [channel, ofChannel] of counts.entries()) {
    const steps = ofChannel.map((count) => `V${1 - Math.sqrt(count / tallest)}h1`).join('');
    chart.append(svgElement('path', { class: `channel-${'RGBA'[channel]}`, d: `M0 1${steps}V1` }));
  }
  const [low, high] = [edges[0], edges[bins]];
  const middle = isLogarithmic ? Math.sqrt(low * high) : (low + high) / 2;
  const outside = [...below, ...above].reduce((sum, count) => sum + count, 0);
  const across = [isLogarithmic ? 'value, on a log scale' : 'value'];
  if (outside > 0) across.push(`${counted(outside, 'value')} outside`);
  return element(
    'figure',
    { className: 'histogram' },
    element('div', { className: 'y-title' }, 'texels, on a √ scale'),
    ticks(
      'y-ticks',
      [tallest, tallest / 4, 0].map((count) =>
        count.toLocaleString('en', { maximumFractionDigits: count < 10 ? 2 : 0 }),
      ),
    ),
    chart,
    ticks('x-ticks', [low, middle, high].map(figure)),
    element('div', { className: 'x-title' }, across.join(' · ')),
  );
}
