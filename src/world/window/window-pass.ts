import { copyPart, grow, partIn, rowStart, type Window } from '../../core/window.js';
import { keptIn } from '../../level/locks/samples.js';
import { cutInfrastructure } from '../../level/roads/earthworks.js';
import { blendPads } from '../../level/sites/pads.js';
import type { FinishedGround } from '../../level/survey.js';
import { Pyramid } from '../../terrain/pyramid.js';
import { carve } from '../../water/carve.js';
import type { Carved, Flooded } from '../../water/flooded.js';
import { MARGIN, type Shaped, withoutMargin } from '../../water/shaped-window.js';
import type { ShapedTerrain } from '../terrain.js';
import { groundIn, pyramidOf } from './ground.js';

/** Locked ground is never raised to hold new water, so that water ends a sample short of it, where a bank can stand. */
function keepOff({ surface, kinds }: Flooded, window: Window, locked: Window, old: Shaped): void {
  for (let row = 0; row < locked.rows; row++) {
    const step = row === 0 || row === locked.rows - 1 ? 1 : Math.max(1, locked.columns - 1);
    for (let column = 0; column < locked.columns; column += step) {
      const at = rowStart(old.window, locked, row) + column;
      if (old.kinds[at] !== 0) continue;
      const [across, down] = [locked.west + column - window.west, window.north - locked.north + row];
      for (let y = Math.max(0, down - 1); y <= Math.min(window.rows - 1, down + 1); y++) {
        for (let x = Math.max(0, across - 1); x <= Math.min(window.columns - 1, across + 1); x++) {
          const beside = y * window.columns + x;
          if (surface[beside] > old.heights[at]) [surface[beside], kinds[beside]] = [Number.NaN, 0];
        }
      }
    }
  }
}

/** Detail, steps, strokes, water and roads for `window` and MARGIN samples round it. Pass a pyramid to reuse its tiles. */
export function shapeWindow(
  terrain: ShapedTerrain,
  window: Window,
  pyramid: Pyramid = new Pyramid(terrain.relief),
): Shaped {
  const wider = grow(window, MARGIN);
  const heights = groundIn(terrain, wider, pyramid);
  const { infrastructure, locks } = terrain;
  const spacing = Math.min(window.spacing, terrain.widestBeds);
  if (infrastructure) blendPads(infrastructure.sites, heights, wider, spacing, terrain.waters.rivers);
  const kept = locks.flatMap((lock) => {
    const [near, part] = [partIn(grow(wider, 1), lock.box), partIn(wider, lock.box)];
    return near ? [{ near, part, old: keptIn(lock, near, terrain.waters.rivers) }] : [];
  });
  const keepLocked = <Values extends Float32Array | Uint8Array>(
    values: Values,
    pick: (old: Shaped) => Values,
    among: typeof kept = kept,
  ): void => {
    for (const { part, old } of among) if (part) copyPart(pick(old), old.window, values, wider, part);
  };
  const build = (ground: Float32Array, flooded: Carved): void => {
    if (infrastructure) cutInfrastructure(infrastructure, ground, flooded, wider, spacing);
    keepLocked(ground, (old) => old.heights);
  };
  const { surface, kinds } = carve(heights, wider, terrain.waters, terrain.heightRange, build, (flooded) => {
    for (const { near, old } of kept) keepOff(flooded, wider, near, old);
    keepLocked(flooded.surface, (old) => old.water);
    keepLocked(flooded.kinds, (old) => old.kinds);
  });
  // Interpolated ground keeps the banks that carving gave it, since its own may not hold its water.
  const exact = kept.filter(({ old }) => old.isExact);
  keepLocked(heights, (old) => old.heights, exact);
  return { window: wider, heights, water: surface, kinds };
}

export function surveyOf(terrain: ShapedTerrain, window: Window): FinishedGround {
  const shaped = shapeWindow(terrain, window, pyramidOf(terrain));
  const [heights, water] = [shaped.heights, shaped.water].map((values) => withoutMargin(values, shaped.window));
  return { window, heights, water };
}
