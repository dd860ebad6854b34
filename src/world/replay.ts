import type * as z from 'zod';
import { labelledError } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { boxOf, holds, type Point, shared } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { keepRecent } from '../core/recent.js';
import type { Size, Window } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import { applyForAll } from '../level/symmetry/folding.js';
import { imagesOf } from '../level/symmetry/symmetry.js';
import { applyPatch, forMeanChanges, type Patch, patchedAt } from '../sculpt/patch.js';
import { type CheckedStroke, resolveStroke } from '../sculpt/stroke.js';
import { StrokeRun } from '../sculpt/stroke-run.js';
import { Pyramid } from '../terrain/pyramid.js';
import type { DrainageNetwork } from '../water/rivers.js';
import { findWater, groundReader, type Water, type WaterInputs, water, type waterSchema } from '../water/water.js';
import { EDIT_PORTS, type Edits, groundIn } from './window/ground.js';

type Reads = Omit<Edits, 'patches'> & { eroded: Grid };

export interface Replayed {
  patches: Edits['patches'];
  /** The simulation grid with the strokes in it. */
  eroded: Grid;
}

type Replay = { readonly key: string; readonly patch: Patch | null }[];

/** The latest replay on each of a few grounds (a draft and the real one), so that a new stroke reruns none before it. */
const latest = new Map<string, Replay>();
/** Water sees levelled ground this many metres too low, so that a lake which spills over it does not film it. */
const FREEBOARD = 0.2;
const GROUNDS_KEPT = 3;
const PROGRESS_MILLISECONDS = 100;

const { patches: _, ...UNSCULPTED_PORTS } = EDIT_PORTS;

export function liesOutside(stroke: CheckedStroke, size: Size): boolean {
  const points = stroke.brush === 'path' ? stroke.points : [stroke.points[0]];
  return !shared(boxOf(points, resolveStroke(stroke, size).radius), [0, 0, ...size]);
}

export const replay: Operator<readonly CheckedStroke[], Reads, Replayed> = {
  id: 'strokes',
  inputs: { ...UNSCULPTED_PORTS, eroded: field('m') },
  outputs: {
    patches: EDIT_PORTS.patches,
    // Windows mix locked ground in once more, with its strokes, and the water must run on the same.
    eroded: field('m', { locks: { hint: 'sculpted', widening: 1, isGround: true } }),
  },
  async run(strokes, { eroded, ...unsculpted }, { window, size, inputsKey, progress, warn }): Promise<Replayed> {
    const { symmetry } = unsculpted;
    const pyramid = new Pyramid(unsculpted.relief);
    const earlier = latest.get(inputsKey ?? '') ?? [];
    const done: Replay = [];
    const patches: (Patch | null)[] = [];
    const heights = eroded.data.slice();
    const run = (stroke: CheckedStroke, index: number): Patch | null => {
      try {
        const made = new StrokeRun(stroke, (part) => groundIn({ ...unsculpted, patches }, part, pyramid), size);
        made.finish();
        return made.patch.tiles.used > 0 ? made.patch : null;
      } catch (error) {
        throw labelledError(['strokes', index], error);
      }
    };
    let reported = performance.now();
    for (const [index, stroke] of strokes.entries()) {
      const key = fingerprintOf([done.at(-1)?.key, stroke]);
      const isOutside = liesOutside(stroke, size);
      if (isOutside) warn(`strokes[${index}] lies outside the map, so it changes nothing.`, 'no-effect');
      const patch = earlier[index]?.key === key ? earlier[index].patch : isOutside ? null : run(stroke, index);
      done.push({ key, patch });
      patches.push(patch);
      const asWaterSees = patch && { ...patch, level: patch.level - FREEBOARD };
      if (asWaterSees && symmetry) applyForAll(symmetry, asWaterSees, heights, window, forMeanChanges);
      else if (asWaterSees) applyPatch(asWaterSees, heights, window, forMeanChanges);
      if (performance.now() - reported < PROGRESS_MILLISECONDS) continue;
      await progress(index / strokes.length);
      reported = performance.now();
    }
    if (inputsKey) keepRecent(latest, inputsKey, done, GROUNDS_KEPT);
    return { patches, eroded: { ...eroded, data: heights } };
  },
};

/** Reads the ground between the simulation grid's samples, with the strokes as sharp as they are. */
function editedGround(
  { patches, symmetry, locks }: Edits,
  window: Window,
  unedited: DrainageNetwork['groundAt'],
): DrainageNetwork['groundAt'] {
  return (columns, rows): Float32Array =>
    unedited(columns, rows).map((ground, i) => {
      const at: Point = [columns[i] * window.spacing, (window.north - rows[i]) * window.spacing];
      if (locks.some(({ box }) => holds(box, at))) return ground;
      const images = imagesOf(symmetry, [at]);
      let height = ground;
      for (const patch of patches) {
        let most = 0;
        for (const [[x, y]] of patch ? images : []) {
          const change = patchedAt(patch as Patch, x, y, height) - height;
          if (Math.abs(change) > Math.abs(most)) most = change;
        }
        height += most;
      }
      return height;
    });
}

type Sculpted = WaterInputs & Edits & { unsculpted: Grid };

export const waterAfterStrokes: Operator<z.output<typeof waterSchema>, Sculpted, Water> = {
  ...water,
  inputs: { ...water.inputs, ...EDIT_PORTS, unsculpted: field('m') },
  run(parameters, inputs, context): Promise<Water> {
    const unedited = groundReader(inputs.unsculpted, context.window, inputs.original);
    return findWater(parameters, inputs, context, editedGround(inputs, context.window, unedited));
  },
};
