// Draws the part of a picture that is in view, so that the cost follows the screen and not the texture.

import { byId, figure } from './elements.ts';
import { type Picture, screenColors, texelAt } from './texels.ts';

type Point = [x: number, y: number];

const ZOOMS = [1, 2, 4, 8, 16, 32, 64];
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const LONG_STEP = 16;

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Returns the function that puts a picture in the viewer. */
export function createViewer(): (picture: Picture) => void {
  const [stage, canvas] = [byId('stage'), byId('canvas', HTMLCanvasElement)];
  const [zoom, channels] = [byId('zoom', HTMLSelectElement), byId('channels', HTMLSelectElement)];
  const exposure = byId('exposure', HTMLInputElement);
  let picture: Picture | undefined;
  /** From 0 to 1, so that every level shows the same place. */
  let centre: Point = [0.5, 0.5];
  let cursor: Point = [0, 0];
  /** Pixels a texel, and the first pixel in view. */
  let [scale, corner]: [number, Point] = [1, [0, 0]];

  function layOut({ width, height }: Picture): void {
    const fit = Math.min(stage.clientWidth / width, stage.clientHeight / height);
    scale = Number(zoom.value) || Math.floor(fit) || fit;
    canvas.width = clamp(Math.floor(width * scale), 1, stage.clientWidth);
    canvas.height = clamp(Math.floor(height * scale), 1, stage.clientHeight);
    const first = (at: number, texels: number, pixels: number): number =>
      clamp(
        Math.round(at * texels * scale - pixels / 2),
        0,
        Math.max(Math.floor(texels * scale) - pixels, 0),
      );
    corner = [first(centre[0], width, canvas.width), first(centre[1], height, canvas.height)];
  }

  function under({ width, height }: Picture, x: number, y: number): Point {
    const along = (pixel: number, texels: number): number => clamp(Math.floor(pixel / scale), 0, texels - 1);
    return [along(corner[0] + x, width), along(corner[1] + y, height)];
  }

  function draw(): void {
    if (!picture || stage.clientWidth === 0) return;
    layOut(picture);
    const stops = Number(exposure.value);
    byId('stops').textContent = `${stops > 0 ? '+' : ''}${stops} EV`;
    const colorOf = screenColors(picture, { stops, channels: channels.value });
    const image = new ImageData(canvas.width, canvas.height);
    const pitch = 4 * image.width;
    for (let y = 0, lastRow = -1; y < image.height; y++) {
      const [, row] = under(picture, 0, y);
      if (row === lastRow) {
        image.data.copyWithin(y * pitch, (y - 1) * pitch, y * pitch);
        continue;
      }
      for (let x = 0, lastColumn = -1, color: number[] = []; x < image.width; x++) {
        const [column] = under(picture, x, y);
        if (column !== lastColumn) color = colorOf(texelAt(picture, column, row));
        image.data.set(color, y * pitch + 4 * x);
        lastColumn = column;
      }
      lastRow = row;
    }
    const context = canvas.getContext('2d')!;
    context.putImageData(image, 0, 0);
    if (stage.matches(':focus-visible')) outlineCursor(context);
  }

  function outlineCursor(context: CanvasRenderingContext2D): void {
    const [x, y] = cursor.map((texel, axis) => texel * scale - corner[axis]);
    for (const [gap, color] of [
      [0.5, '#fff'],
      [1.5, '#000'],
    ] as const) {
      context.strokeStyle = color;
      context.strokeRect(x - gap, y - gap, scale + 2 * gap, scale + 2 * gap);
    }
  }

  function inspect(shown: Picture, [x, y]: Point): void {
    cursor = [clamp(x, 0, shown.width - 1), clamp(y, 0, shown.height - 1)];
    const values = texelAt(shown, ...cursor).map((value, channel) => `${'RGBA'[channel]} ${figure(value)}`);
    byId('texel').textContent = `Texel ${cursor.join(', ')}: ${values.join('  ')}`;
  }

  canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
  canvas.addEventListener('pointermove', ({ buttons, movementX, movementY, offsetX, offsetY }) => {
    if (!picture) return;
    if (buttons === 1) {
      centre = [
        (corner[0] + canvas.width / 2 - movementX) / (picture.width * scale),
        (corner[1] + canvas.height / 2 - movementY) / (picture.height * scale),
      ];
      draw();
    }
    inspect(picture, under(picture, offsetX, offsetY));
  });
  stage.addEventListener('keydown', (event) => {
    if (!picture || !(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key].map((step) => step * (event.shiftKey ? LONG_STEP : 1));
    inspect(picture, [cursor[0] + dx, cursor[1] + dy]);
    centre = [(cursor[0] + 0.5) / picture.width, (cursor[1] + 0.5) / picture.height];
    draw();
  });
  for (const type of ['focus', 'blur']) stage.addEventListener(type, draw);
  for (const control of [zoom, channels, exposure]) control.addEventListener('input', draw);
  zoom.append(...ZOOMS.map((factor) => new Option(`${factor}×`, String(factor))));
  new ResizeObserver(draw).observe(stage);

  return (next) => {
    picture = next;
    inspect(next, [Math.floor(centre[0] * next.width), Math.floor(centre[1] * next.height)]);
    draw();
  };
}
