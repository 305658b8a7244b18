// The canvas and its slider, and how the pointer and the arrow keys move over them.

import type { Camera, Frame, Point } from './camera.ts';
import { byId } from './elements.ts';
import { paint, type Palette } from './paint.ts';
import type { Picture } from './texels.ts';

export interface Scene {
  picture: Picture;
  camera: Camera;
  palette: Palette;
  /** For the left of the slider. Without it there is no slider. */
  sourcePalette?: Palette;
  /** Shows the values of a texel. */
  inspect(index: number): void;
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const LONG_STEP = 16;
const DOUBLE_CLICK_ZOOM = '4';

const stage = byId('stage');
const canvas = byId('canvas', HTMLCanvasElement);
const zoom = byId('zoom', HTMLSelectElement);
const slider = byId('slider', HTMLInputElement);
let scene: Scene | undefined;
let frame: Frame | undefined;
/** Where the pointer was, during a drag. */
let grip: Point | undefined;

function draw(): void {
  if (!scene || stage.clientWidth === 0) return;
  frame = scene.camera(scene.picture, [stage.clientWidth, stage.clientHeight], Number(zoom.value));
  const share = slider.valueAsNumber / 100;
  paint(canvas, frame, scene.palette, scene.sourcePalette, Math.round(share * frame.width));
  canvas.classList.toggle('movable', frame.movable);
  byId('comparison').hidden = !scene.sourcePalette;
  byId('comparison').style.setProperty('--split', `${100 * share}%`);
  Object.assign(byId('cursor').style, { left: `${frame.cursor[0]}px`, top: `${frame.cursor[1]}px` });
}

function inspect(pixel: Point | undefined): void {
  if (frame && pixel) scene?.inspect(frame.texelUnder(...pixel));
}

export function showScene(next: Scene): void {
  scene = next;
  draw();
  inspect(frame?.cursor);
}

canvas.addEventListener('pointerdown', ({ pointerId, clientX, clientY, offsetX, offsetY }) => {
  canvas.setPointerCapture(pointerId);
  grip = [Math.round(clientX), Math.round(clientY)];
  inspect([offsetX, offsetY]);
});
canvas.addEventListener('lostpointercapture', () => (grip = undefined));
canvas.addEventListener('pointermove', ({ clientX, clientY, offsetX, offsetY }) => {
  if (grip && frame?.movable) {
    const [x, y] = [Math.round(clientX), Math.round(clientY)];
    frame.drag([x - grip[0], y - grip[1]]);
    grip = [x, y];
    draw();
  }
  inspect([offsetX, offsetY]);
});
canvas.addEventListener('dblclick', ({ offsetX, offsetY }) => {
  frame?.centreOn([offsetX, offsetY]);
  zoom.value = zoom.value === '0' ? DOUBLE_CLICK_ZOOM : '0';
  draw();
  inspect(frame?.cursor);
});
canvas.addEventListener('keydown', (event) => {
  if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  frame?.step(ARROWS[event.key].map((step) => step * (event.shiftKey ? LONG_STEP : 1)) as Point);
  draw();
  inspect(frame?.cursor);
});
for (const control of [zoom, slider]) control.addEventListener('input', draw);
new ResizeObserver(draw).observe(stage);
