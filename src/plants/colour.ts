import { lerp, pow } from '../core/maths.js';

// Colours are sRGB, packed as 0xRRGGBB.

export function mixColours(from: number, to: number, share: number): number {
  const t = Math.min(1, Math.max(0, share));
  const red = Math.round(lerp((from >> 16) & 255, (to >> 16) & 255, t));
  const green = Math.round(lerp((from >> 8) & 255, (to >> 8) & 255, t));
  return (red << 16) | (green << 8) | Math.round(lerp(from & 255, to & 255, t));
}

export function colourText(packed: number): string {
  return `#${packed.toString(16).padStart(6, '0')}`;
}

export function colourOf(text: string): number {
  const digits = text.slice(1);
  return Number.parseInt(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 16);
}

/** The light that each sRGB byte stands for. */
export const LINEAR: Float32Array = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4),
);

export function srgbByte(light: number): number {
  return Math.round(255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * pow(Math.min(1, light), 1 / 2.4) - 0.055));
}
