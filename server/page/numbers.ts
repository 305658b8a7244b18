// Numbers as the page writes them.

import type { Extent } from '../../core/texture.ts';

const USUAL_DIGITS = 5;
/** These tell any two float32 values apart. */
const MOST_DIGITS = 9;

/** Near a whole number a value gets more digits, so that a depth of 0.999997 is not shown as 1. */
export function figure(value: number | null): string {
  if (value === null) return '–';
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) <= 2 ** 32))
    return String(value);
  const gap = Math.abs(value - Math.round(value));
  const needed = gap > 0 ? Math.ceil(Math.log10(Math.abs(value) / gap)) + 2 : 0;
  const rounded = Number(value.toPrecision(Math.min(Math.max(needed, USUAL_DIGITS), MOST_DIGITS)));
  return Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function bytesText(bytes: number): string {
  if (bytes < 999.5) return counted(bytes, 'byte');
  const [size, unit] = bytes < 999_500 ? [bytes / 1e3, 'kB'] : [bytes / 1e6, 'MB'];
  return `${Number(size.toPrecision(3))} ${unit}`;
}

/** A report has null where nothing was lost. */
export function psnrText(psnr: number | null): string {
  return psnr === null ? 'lossless' : `${psnr.toFixed(2)} dB`;
}

export function sizeText({ width, height, depth }: Extent): string {
  return [width, height, ...(depth ? [depth] : [])].join('×');
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
