// The kinds of chart that the docs use, as SVG.

const FONT = 'font-family="system-ui, sans-serif" font-size="13" fill="#222"';
export const BLUE = '#1f6feb';
export const GREEN = '#1a7f37';
export const ORANGE = '#bc4c00';
export const PURPLE = '#8250df';
export const RED = '#cf222e';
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

export interface Point {
  x: number;
  y: number;
  label?: string;
}

export interface Panel {
  title: string;
  /** The points of a series are joined. */
  series: { color: string; points: Point[] }[];
  /** Dashed lines across the panel. */
  levels: { label: string; y: number }[];
}

const PANEL_HEIGHT = 220;

function wholeNumbers(low: number, high: number): number[] {
  return Array.from({ length: high - low + 1 }, (_, index) => low + index);
}

function scatterPanel({ title, series, levels }: Panel, top: number): string[] {
  const all = series.flatMap(({ points }) => points);
  const [decades, heights] = [all.map(({ x }) => Math.log10(x)), [...all, ...levels].map(({ y }) => y)];
  const [left, right] = [Math.floor(Math.min(...decades)), Math.floor(Math.max(...decades)) + 1];
  const [low, high] = [Math.floor(Math.min(...heights)), Math.floor(Math.max(...heights)) + 1];
  const px = (x: number): number => Math.round(60 + (480 * (Math.log10(x) - left)) / (right - left));
  const py = (y: number): number => Math.round(top + 190 - (160 * (y - low)) / (high - low));
  const grid = [
    ...wholeNumbers(low, high).map((y) => `<text x="52" y="${py(y) + 4}" text-anchor="end">${y}</text>`),
    ...wholeNumbers(left, right).flatMap((decade) => [
      `<path d="M${px(10 ** decade)} ${py(high)}V${py(low)}" stroke="#e1e4e8"/>`,
      `<text x="${px(10 ** decade)}" y="${py(low) + 18}" text-anchor="middle">${10 ** decade}</text>`,
    ]),
  ];
  // Labels of levels that lie close together move up, from the lowest.
  let free = Infinity;
  const marks = levels.flatMap(({ label, y }) => {
    free = Math.min(free - 14, py(y) + 4);
    return [
      `<path d="M60 ${py(y)}H540" stroke="${GREY}" stroke-dasharray="5 4"/>`,
      `<text x="548" y="${free}">${label}</text>`,
    ];
  });
  const curves = series.flatMap(({ color, points }) => [
    `<polyline points="${points.map(({ x, y }) => `${px(x)},${py(y)}`).join(' ')}" fill="none" stroke="${color}" stroke-width="2"/>`,
    ...points.map(({ x, y }) => `<circle cx="${px(x)}" cy="${py(y)}" r="4" fill="${color}"/>`),
    ...points.flatMap(({ x, y, label }) =>
      label ? `<text x="${px(x) + 7}" y="${py(y) + 14}">${label}</text>` : [],
    ),
  ]);
  return [`<text x="12" y="${top + 16}" font-weight="600">${title}</text>`, ...grid, ...marks, ...curves];
}

/** Panels one below the other, with a logarithmic x axis. */
export function scatterChart(
  title: string,
  legend: { label: string; color: string }[],
  panels: Panel[],
): string {
  const keys = legend.map(
    ({ label, color }, index) =>
      `<circle cx="${16 + 240 * index}" cy="40" r="4" fill="${color}"/><text x="${26 + 240 * index}" y="44">${label}</text>`,
  );
  const body = panels.flatMap((panel, row) => scatterPanel(panel, 56 + PANEL_HEIGHT * row));
  return svg(680, 60 + PANEL_HEIGHT * panels.length, title, [...keys, ...body]);
}

export interface Curve {
  label: string;
  color: string;
  /** They are joined. */
  points: Point[];
}

/** Curves on linear axes, with the legend on the right. The x axis starts at 0. */
export function curveChart(title: string, steps: Point, curves: Curve[]): string {
  const all = curves.flatMap(({ points }) => points);
  const right = Math.ceil(Math.max(...all.map(({ x }) => x)) / steps.x);
  const heights = all.map(({ y }) => y / steps.y);
  const [low, high] = [Math.floor(Math.min(...heights)), Math.ceil(Math.max(...heights))];
  const px = (x: number): number => Math.round(50 + (480 * x) / (right * steps.x));
  const py = (y: number): number => Math.round(360 - (320 * (y / steps.y - low)) / (high - low));
  const grid = [
    ...wholeNumbers(low, high)
      .map((step) => step * steps.y)
      .flatMap((y) => [
        `<path d="M50 ${py(y)}H530" stroke="#e1e4e8"/>`,
        `<text x="42" y="${py(y) + 4}" text-anchor="end">${y}</text>`,
      ]),
    ...wholeNumbers(0, right).map(
      (step) => `<text x="${px(step * steps.x)}" y="380" text-anchor="middle">${step * steps.x}</text>`,
    ),
  ];
  const drawn = curves.flatMap(({ label, color, points }, row) => [
    `<polyline points="${points.map(({ x, y }) => `${px(x)},${py(y)}`).join(' ')}" fill="none" stroke="${color}" stroke-width="2"/>`,
    ...points.map(({ x, y }) => `<circle cx="${px(x)}" cy="${py(y)}" r="4" fill="${color}"/>`),
    ...points.flatMap(({ x, y, label }) =>
      label ? `<text x="${px(x) + 7}" y="${py(y) + 14}">${label}</text>` : [],
    ),
    `<circle cx="556" cy="${46 + 22 * row}" r="4" fill="${color}"/><text x="566" y="${50 + 22 * row}">${label}</text>`,
  ]);
  return svg(680, 392, title, [...grid, ...drawn]);
}
