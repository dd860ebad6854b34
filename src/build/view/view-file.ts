import { InputError } from '../../core/errors.js';
import type { Size } from '../../core/window.js';
import type { World } from '../../world/world.js';
import { findChromium } from './chromium.js';
import { drawPictures } from './pictures.js';

/** True for the whole world from above, or x, y and a compass heading for eye level there. */
export type ViewPoint = true | readonly [x: number, y: number, heading?: number];

const FRAME = { width: 1280, height: 720 };

/** Refuses what would fail, before the world is built. */
export function checkView(point: ViewPoint, size: Size): void {
  findChromium();
  if (point === true) return;
  const [x, y, heading = 0] = point;
  if (!(x >= 0 && x <= size[0] && y >= 0 && y <= size[1] && Number.isFinite(heading)))
    throw new InputError(`the view from ${point.join(', ')} lies outside the world, which spans ${size.join(' x ')} m`);
}

/** The bytes of a build's view.png. */
export async function viewPng(world: World, point: ViewPoint, signal?: AbortSignal): Promise<Uint8Array> {
  const pose = point === true ? undefined : { x: point[0], y: point[1], z: 0, heading: point[2] ?? 0, pitch: 3 };
  const [{ png }] = await drawPictures(world, [{ ...FRAME, pose, walk: true }], signal);
  return png;
}
