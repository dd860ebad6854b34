// Training crops lie at any place and angle, so the nearest is found by search: first among thumbnails of many crops,
// then by sliding and turning the best few.
import { createGrid, type Grid } from '../../core/grid.js';
import { clamp, cos, sin } from '../../core/maths.js';
import { centred } from '../dcgan/crops.js';
import { SIDE } from '../dcgan/shape.js';
import type { Draws } from '../draws.js';
import { series } from '../filters.js';
import { learnKernels, panelsOf } from '../kernels.js';
import { cropAt, type MaskedHeights, type Placement, placeCrop } from '../training/real-ground.js';

/** The grids need this many levels. */
export const SEARCH_LEVELS = 4;
const THUMBNAIL_LEVEL = SEARCH_LEVELS - 1;
const THUMBNAIL = SIDE >> THUMBNAIL_LEVEL;
const THUMBNAILS_PER_CROP_AREA = 400;
const FINALISTS = 12;

function shrink(map: Grid, level: number): Float32Array {
  const small = createGrid(SIDE >> level, SIDE >> level);
  for (let i = 0; i < map.data.length; i++)
    small.data[(Math.floor(i / SIDE) >> level) * small.columns + ((i % SIDE) >> level)] +=
      map.data[i] / (1 << (2 * level));
  return centred(small);
}

function turned(map: Grid, turn: number): Grid {
  const data = map.data.map((_, i) => {
    const [x, y] = turn & 4 ? [Math.floor(i / SIDE), i % SIDE] : [i % SIDE, Math.floor(i / SIDE)];
    return map.data[(turn & 2 ? SIDE - 1 - y : y) * SIDE + (turn & 1 ? SIDE - 1 - x : x)];
  });
  return { ...map, data };
}

function gapAt(place: Placement, level: number, wanted: Float32Array): number {
  const found = centred(cropAt(place, level, SIDE >> level));
  let sum = 0;
  for (let i = 0; i < found.length; i++) sum += (found[i] - wanted[i]) * (found[i] - wanted[i]);
  return Math.sqrt(sum / found.length);
}

function moved(place: Placement, move: number, cells: number): Placement {
  const step = move & 1 ? -cells : cells;
  const { centre, across, down, maskedGrid } = place;
  if (move < 4)
    return {
      ...place,
      centre: [
        centre[0] + (move < 2 ? step * maskedGrid.cell : 0),
        centre[1] + (move < 2 ? 0 : step * maskedGrid.cell),
      ],
    };
  const [c, s] = [cos((3 * step) / SIDE), sin((3 * step) / SIDE)];
  const turn = ([x, y]: readonly number[]): [number, number] => [c * x - s * y, s * x + c * y];
  return { ...place, across: turn(across), down: turn(down) };
}

interface Match {
  readonly place: Placement;
  readonly map: Grid;
  readonly gap: number;
}

function improve({ place, map }: Match, level: number, steps: readonly number[]): Match {
  const wanted = shrink(map, level);
  let best = { place, map, gap: gapAt(place, level, wanted) };
  for (const cells of steps) {
    for (let move = 0, failures = 0; failures < 6 && move < 36; move++) {
      const next = moved(best.place, move % 6, cells);
      const gap = gapAt(next, level, wanted);
      failures = gap < best.gap ? 0 : failures + 1;
      if (gap < best.gap) best = { place: next, map, gap };
    }
  }
  return best;
}

/** For each 64 x 64 map, the root mean square gap in metres to the most similar crop, once both have lost their mean. */
export function nearestCropGaps(maps: readonly Grid[], maskedGrids: readonly MaskedHeights[], draws: Draws): number[] {
  const cropAreas = maskedGrids.reduce(
    (sum, { size, cell }) => sum + (size[0] * size[1]) / (SIDE * SIDE * cell * cell),
    0,
  );
  const count = 8 * Math.ceil(clamp(cropAreas * THUMBNAILS_PER_CROP_AREA, 1000, 200_000) / 8);
  const places = series(count).map(() =>
    placeCrop(maskedGrids, { level: THUMBNAIL_LEVEL, side: THUMBNAIL, tolerance: 1, mirrored: false }, draws),
  );
  const thumbnails = places.map((place) => centred(cropAt(place, THUMBNAIL_LEVEL, THUMBNAIL)));
  const halfNorms = Float64Array.from(
    thumbnails,
    (thumbnail) => thumbnail.reduce((sum, value) => sum + value * value, 0) / 2,
  );
  const kernels = learnKernels();
  const inner = THUMBNAIL * THUMBNAIL;
  return kernels.scope(() => {
    const bank = kernels.put(panelsOf(inner, count, (row, column) => thumbnails[column][row]));
    const [queries, products] = [kernels.floats(8 * inner), kernels.floats(8 * count)];
    return maps.map((map) => {
      const turns = series(8).map((turn) => turned(map, turn));
      for (const [turn, grid] of turns.entries())
        kernels.f32(queries, 8 * inner).set(shrink(grid, THUMBNAIL_LEVEL), turn * inner);
      kernels.call.multiply(queries, bank, products, 8, inner, count);
      const likeness = kernels.f32(products, 8 * count);
      let finalists: Match[] = [];
      for (let i = 0, worst = Infinity; i < likeness.length; i++) {
        const gap = halfNorms[i % count] - likeness[i];
        if (gap >= worst) continue;
        finalists = [...finalists, { place: places[i % count], map: turns[Math.floor(i / count)], gap }]
          .sort((a, b) => a.gap - b.gap)
          .slice(0, FINALISTS);
        worst = finalists[FINALISTS - 1]?.gap ?? Infinity;
      }
      const best = finalists
        .map((match) => improve(match, THUMBNAIL_LEVEL, [3, 1.5]))
        .reduce((a, b) => (b.gap < a.gap ? b : a));
      return improve(improve(best, 1, [0.6, 0.2]), 0, []).gap;
    });
  });
}
