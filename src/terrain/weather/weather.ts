import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { withFields } from '../../core/fields.js';
import { createGrid, type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { clamp, smoothstep } from '../../core/maths.js';
import { quantity, share } from '../../core/parameter.js';
import { resize, slopeOf } from '../../core/resample.js';
import { coarser, type Size, type Window } from '../../core/window.js';
import { maskParameter } from '../../graph/operands.js';
import type { Context, Frame } from '../../graph/operator.js';
import { defineStep } from '../../graph/registry.js';
import { addedTo, MOVED_PORTS, type Moved } from '../moved.js';
import { falling, withFans, withScree } from './fans.js';
import { gullied } from './gullies.js';
import { enlarged, type Ground, gridOn, type Level, levelWindows, unweathered } from './level.js';
import { cliffsOn, keptInShape, liftableOn, SHAPE_RESOLUTION, topsOn, withSameVolume } from './shape.js';
import { twisted, twistOn } from './twist.js';
import { withWashes } from './washes.js';

const USUAL_AMOUNT = 0.5;
/** The largest gullies' spacing, as a share of the map's longer side. */
const USUAL_SCALE = 5 / 64;
/** The share of the relief by which the large forms may stray at the usual amount. */
const STRAY = 0.025;
/** Fans form on this level, whose gullies are sharp enough to lead loose ground to their mouths. */
const FAN_LEVEL = 2;
/** The first levels are cut and lifted again so many times, which lets the larger streams take over the smaller. */
const PASSES = [3, 2];
/** Streams leave their beds in the loose ground on this level. */
const WASH_LEVEL = 3;
/** Loose ground is scree from the first slope, and wholly so from the second. */
const SCREE_SLOPES = [0.25, 0.55] as const;
/** Samples each way that a grid needs to have an inside. */
const LEAST_SIDE = 3;

const schema = z.object({
  amount: share('How deeply it cuts, and how much it lays down.').default(USUAL_AMOUNT),
  scale: quantity(
    'm',
    1,
    100_000,
    'Spacing of the largest gullies. Default: a thirteenth of the map, and up to a ninth at greater amounts.',
  ).optional(),
  hardness: maskParameter('Where the rock resists. At 1 it is not worn at all.').optional(),
});

type Parameters = z.output<typeof schema>;
type Setting = Omit<Frame, 'seaLevel'>;

/** Beyond the usual amount the gullies meet, so deeper ones must lie further apart. */
function usualScale(amount: number, size: Size): number {
  return USUAL_SCALE * Math.max(...size) * Math.sqrt(Math.max(1, amount / USUAL_AMOUNT));
}

/** Gives a function that makes the level on one of the windows. */
function levelMaker(
  height: Grid,
  { amount, scale, hardness }: Parameters & { scale: number },
  { window, seed }: Setting,
  windows: readonly Window[],
): (index: number, isTwisted: boolean) => Level {
  const [lowest, highest] = rangeOf(height.data);
  const strength = amount / USUAL_AMOUNT;
  const shared = { seed, scale, strength, limit: STRAY * strength * (highest - lowest) };
  const small = coarser(window, SHAPE_RESOLUTION);
  const liftable = liftableOn(height, small);
  const cliffs = cliffsOn(height, small, liftable);
  const tops = topsOn(height, small, liftable);
  const twisting = twistOn(windows[0], scale, seed);
  return (index, isTwisted) => {
    const own = windows[index];
    const on = (grid: Grid, to: Window): Grid => (isTwisted ? twisted(grid, twisting, to) : resize(grid, to));
    const softness = hardness
      ? mapGrid(on(gridOn(window, hardness), own), (hard) => clamp(1 - hard, 0, 1))
      : createGrid(own.columns, own.rows, 1);
    const grids = {
      given: on(height, own),
      softness: softness.data,
      liftable: on(liftable, small),
      cliffs: on(cliffs, small),
      tops: on(tops, small),
    };
    return { ...shared, ...grids, window: own, index, twist: isTwisted ? twisting : null };
  };
}

/** `last` is the index of the finest level, which does the work of any that a coarse grid leaves out. */
function weatheredOn(start: Ground, level: Level, last: number): Ground {
  const [fans, washes] = [FAN_LEVEL, WASH_LEVEL].map((index) => Math.min(index, last));
  const { index } = level;
  let ground = start;
  const then = (work: (ground: Ground, level: Level) => Ground): void => {
    ground = withFields(() => work(ground, level));
  };
  for (let pass = 0; pass < (PASSES[index] ?? 1); pass++) {
    if (pass > 0) then(keptInShape);
    then(() => gullied(ground, level, pass));
  }
  if (index === fans) then(withFans);
  if (index >= fans) then(() => withScree(ground, level, index - fans));
  if (index === washes) then(withWashes);
  return keptInShape(ground, level);
}

export const movedLoop: RowLoop<Floats<'given' | 'rock' | 'surface' | 'slopes'>, Floats<keyof Moved>> = defineLoop({
  name: 'moved by weather',
  outputs: { wear: Float32Array, deposits: Float32Array, scree: Float32Array },
  fill({ given, rock, surface, slopes }, { wear, deposits, scree }, { first, end }) {
    for (let i = first; i < end; i++) {
      wear[i] = Math.max(0, given[i] - rock[i]);
      deposits[i] = (1 - falling(slopes[i])) * Math.max(0, surface[i] - rock[i]);
      scree[i] = deposits[i] * smoothstep(SCREE_SLOPES[0], SCREE_SLOPES[1], slopes[i]);
    }
  },
});

/** Cuts gullies on ever finer grids, and lays fans and scree below them. */
export async function weathered(
  { data }: Grid,
  parameters: Parameters,
  setting: Setting & Partial<Pick<Context, 'progress'>>,
): Promise<Moved & { height: Grid }> {
  const { window, size, progress } = setting;
  const height = gridOn(window, data);
  const [lowest, highest] = rangeOf(data);
  if (lowest === highest || parameters.amount === 0 || Math.min(window.columns, window.rows) < LEAST_SIDE) {
    const none = createGrid(window.columns, window.rows);
    return { height, wear: none, deposits: none, scree: none };
  }
  const { scale = usualScale(parameters.amount, size), amount, hardness } = parameters;
  const windows = levelWindows(window, scale);
  const last = windows.length - 1;
  const levelAt = levelMaker(height, { amount, scale, hardness }, setting, windows);
  let level = levelAt(0, last > 0);
  let ground = withFields(() => weatheredOn(unweathered(level), level, last));
  for (let index = 1; index <= last; index++) {
    await progress?.(window.spacing / windows[index].spacing / 2);
    const before = level;
    level = levelAt(index, index < Math.min(FAN_LEVEL, last));
    ground = withFields(() =>
      weatheredOn(
        withFields(() => enlarged(ground, before, level)),
        level,
        last,
      ),
    );
  }
  const fields = { given: data, rock: ground.rock.data, surface: ground.surface.data };
  const { wear, deposits, scree } = withFields(() =>
    inBands(movedLoop, { ...fields, slopes: slopeOf(ground.surface, window.spacing).data }, window),
  );
  const moved = { wear: gridOn(window, wear), deposits: gridOn(window, deposits), scree: gridOn(window, scree) };
  return { height: withSameVolume(ground.surface, height), ...moved };
}

export const weather = defineStep({
  id: 'weather',
  description: 'Cuts gullies and lays scree and fans, but keeps the large forms and the volume.',
  parameters: schema,
  ...MOVED_PORTS,
  reach: () => 'world',
  run: async (parameters, layers, context) => addedTo(layers, await weathered(layers.height, parameters, context)),
});
