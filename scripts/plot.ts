// The two kinds of chart that the docs use, as SVG.

const FONT = 'font-family="system-ui, sans-serif" font-size="13" fill="#222"';
export const BLUE = '#1f6feb';
export const GREY = '#8c959f';

function svg(width: number, height: number, title: string, body: string[]): string {
  const frame = [
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    `<text x="12" y="22" font-weight="600">${title}</text>`,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" ${FONT}>\n${[...frame, ...body].join('\n')}\n</svg>\n`;
}

export interface Bar {
  label: string;
  value: number;
  color: string;
}

export function barChart(title: string, unit: string, bars: Bar[]): string {
  const scale = 380 / Math.max(...bars.map(({ value }) => value));
  const body = bars.flatMap(({ label, value, color }, row) => {
    const [y, length] = [38 + 24 * row, Math.round(value * scale)];
    return [
      `<text x="200" y="${y + 13}" text-anchor="end">${label}</text>`,
      `<rect x="208" y="${y}" width="${length}" height="17" fill="${color}"/>`,
      `<text x="${214 + length}" y="${y + 13}">${value.toFixed(1)} ${unit}</text>`,
    ];
  });
  return svg(680, 46 + 24 * bars.length, title, body);
}

export interface Line {
  label: string;
  /** Per cent, one for each tick. */
  values: number[];
  color: string;
  dashed: boolean;
}

export function lineChart(title: string, ticks: string[], lines: Line[]): string {
  const all = lines.flatMap(({ values }) => values);
  const [low, high] = [5 * Math.floor(Math.min(...all) / 5), 5 * Math.ceil(Math.max(...all) / 5)];
  const x = (tick: number): number => Math.round(60 + (440 * tick) / (ticks.length - 1));
  const y = (value: number): number => Math.round(2600 - (2200 * (value - low)) / (high - low)) / 10;
  const grid = Array.from({ length: (high - low) / 5 + 1 }, (_, index) => low + 5 * index).flatMap(
    (value) => [
      `<path d="M60 ${y(value)}H500" stroke="#e1e4e8"/>`,
      `<text x="52" y="${y(value) + 4}" text-anchor="end">${value} %</text>`,
    ],
  );
  const labels = ticks.map(
    (tick, index) => `<text x="${x(index)}" y="282" text-anchor="middle">${tick}</text>`,
  );
  const curves = lines.flatMap(({ label, values, color, dashed }, row) => {
    const stroke = `fill="none" stroke="${color}" stroke-width="2"${dashed ? ' stroke-dasharray="5 4"' : ''}`;
    return [
      `<polyline points="${values.map((value, tick) => `${x(tick)},${y(value)}`).join(' ')}" ${stroke}/>`,
      `<path d="M516 ${50 + 22 * row}h24" ${stroke}/><text x="546" y="${54 + 22 * row}">${label}</text>`,
    ];
  });
  return svg(680, 296, title, [...grid, ...labels, ...curves]);
}
