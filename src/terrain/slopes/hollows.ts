// The lakes that erosion hollowed out stay as they are, and no others appear.
import { type Grid, mapGrid } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { blur, resize } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import { drain, openOutlets } from '../../water/drainage.js';
import type { Setting } from './setting.js';

type Place = Pick<Setting, 'window' | 'bedrock' | 'datum'>;

const LAKE_RESOLUTION = 513;
/** In valley scales: the depth from which a hollow is kept as a lake, and the blur that reaches its sill. */
const [LAKE_DEPTH, LAKE_BLUR] = [0.002, 0.1];
/** The shares of lake within that blur between which the ground comes to be spared. */
const NEAR_LAKE = [0.06, 0.25] as const;
/** In valley scales: a new hollow silts up until it is this deep. */
const PUDDLE_DEPTH = 0.0006;

export function outletsBelow(ground: Grid, datum: number): Uint8Array {
  const sea = new Uint8Array(ground.data.length);
  for (let cell = 0; cell < sea.length; cell++) if (ground.data[cell] <= datum) sea[cell] = 1;
  return openOutlets(ground, sea);
}

/** 1 in and round the basins of lakes, on a coarser grid. */
export function nearLakes(ground: Grid, { window, bedrock, datum }: Place): Grid {
  const coarse = coarser(window, LAKE_RESOLUTION);
  const small = resize(ground, coarse, 'linear');
  const { filled } = drain(small, outletsBelow(small, datum), 1);
  const lakes = mapGrid(small, (height, i) => Number(filled[i] - height > LAKE_DEPTH * bedrock.scale));
  return mapGrid(blur(lakes, (LAKE_BLUR * bedrock.scale) / coarse.spacing), (share) => smoothstep(...NEAR_LAKE, share));
}

/** Fills the hollows that ravines, terraces and crags have closed, in place. Those that `start` had stay open. */
export function siltUp(ground: Grid, start: Grid, strength: Grid, { bedrock, datum }: Place): void {
  const { filled } = drain(ground, outletsBelow(ground, datum), 1);
  const puddle = PUDDLE_DEPTH * bedrock.scale;
  for (let i = 0; i < filled.length; i++) {
    const level = filled[i] - puddle;
    if (level <= ground.data[i]) continue;
    const highest = start.data[i] + (strength.data[i] > 0.99 ? LAKE_DEPTH * bedrock.scale : 0);
    ground.data[i] = Math.max(ground.data[i], Math.min(level, highest));
  }
}
