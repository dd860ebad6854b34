import * as z from 'zod';
import { withFields } from '../../core/fields.js';
import { createGrid, type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { quantity, share } from '../../core/parameter.js';
import { resize, slopeOf } from '../../core/resample.js';
import { maskParameter } from '../../graph/operands.js';
import type { Context, Frame } from '../../graph/operator.js';
import { defineStep } from '../../graph/registry.js';
import { addedTo, MOVED_PORTS, type Moved } from '../moved.js';
import { valuesOn } from '../process.js';
import { falling, withFans, withScree } from './fans.js';
import { gullied } from './gullies.js';
import { enlarged, type Ground, gridOn, type Level, levelWindows, unweathered } from './level.js';
import { keptInShape, liftable, withSameVolume } from './shape.js';

const USUAL_AMOUNT = 0.5;
/** The largest gullies' spacing, as a share of the map's longer side. */
const USUAL_SCALE = 5 / 64;
/** The share of the relief by which the large forms may stray at the usual amount. */
const STRAY = 0.025;
/** Fans form on this level, whose gullies are sharp enough to lead loose ground to their mouths. */
const FAN_LEVEL = 2;
/** Loose ground is scree from the first slope, and wholly so from the second. */
const SCREE_SLOPES = [0.25, 0.55] as const;
/** Samples each way that a grid needs to have an inside. */
const LEAST_SIDE = 3;

const schema = z.object({
  amount: share('How deeply it cuts, and how much it lays down.').default(USUAL_AMOUNT),
  scale: quantity('m', 1, 100_000, 'Spacing of the largest gullies. Default: a thirteenth of the map.').optional(),
  hardness: maskParameter('Where the rock resists. At 1 it is not worn at all.').optional(),
});

/** Cuts gullies on ever finer grids, and lays fans and scree below them. */
export async function weathered(
  { columns, rows, data }: Grid,
  { amount, scale: asked, hardness }: z.output<typeof schema>,
  { window, size, seed, progress }: Omit<Frame, 'seaLevel'> & Partial<Pick<Context, 'progress'>>,
): Promise<Moved & { height: Grid }> {
  const height = { columns, rows, data };
  const [lowest, highest] = rangeOf(data);
  const [relief, strength] = [highest - lowest, amount / USUAL_AMOUNT];
  if (relief * strength === 0 || Math.min(columns, rows) < LEAST_SIDE) {
    const none = createGrid(columns, rows);
    return { height, wear: none, deposits: none, scree: none };
  }
  const scale = asked ?? USUAL_SCALE * Math.max(...size);
  const softness = hardness
    ? gridOn(
        window,
        hardness.map((hard) => 1 - hard),
      )
    : createGrid(2, 2, 1);
  const slopes = liftable(height, window);
  const windows = levelWindows(window, scale);
  const fanLevel = Math.min(FAN_LEVEL, windows.length - 1);
  let last: { level: Level; ground: Ground } | undefined;
  for (const [index, own] of windows.entries()) {
    await progress?.(window.spacing / own.spacing / 2);
    const soft = valuesOn(softness, own);
    const level = { window: own, index, seed, scale, strength, given: resize(height, own), softness: soft };
    const before = last;
    const ground = withFields(() => {
      let ground = withFields(() => (before ? enlarged(before.ground, before.level, level) : unweathered(level)));
      ground = withFields(() => gullied(ground, level));
      if (index === fanLevel) ground = withFields(() => withFans(ground, level));
      if (index >= fanLevel) ground = withFields(() => withScree(ground, level, index - fanLevel));
      return keptInShape(ground, level, slopes, STRAY * strength * relief);
    });
    last = { level, ground };
  }
  const { rock, surface, wear } = (last as { ground: Ground }).ground;
  const steepness = slopeOf(surface, window.spacing);
  const deposits = mapGrid(steepness, (slope, i) => (1 - falling(slope)) * Math.max(0, surface.data[i] - rock.data[i]));
  const scree = mapGrid(
    steepness,
    (slope, i) => deposits.data[i] * smoothstep(SCREE_SLOPES[0], SCREE_SLOPES[1], slope),
  );
  return { height: withSameVolume(surface, height), wear, deposits, scree };
}

export const weather = defineStep({
  id: 'weather',
  description: 'Cuts gullies and lays scree and fans, but keeps the large forms and the volume.',
  parameters: schema,
  ...MOVED_PORTS,
  reach: () => 'world',
  run: async (parameters, layers, context) => addedTo(layers, await weathered(layers.height, parameters, context)),
});
