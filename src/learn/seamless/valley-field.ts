import { createGrid, type Grid, rangeOf } from '../../core/grid.js';
import { clamp, lerp, log, smoothstep } from '../../core/maths.js';
import { keepRecent } from '../../core/recent.js';
import { cut, series } from '../filters.js';
import type { ValleyShape, Valleys } from './shape.js';
import { carveValleys } from './valleys.js';

export const QUANTILES: readonly number[] = [
  0.02, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.96, 0.99, 0.999,
];
const CHOICES: Record<keyof ValleyShape, number[]> = {
  concavity: [0.45, 0.6, 0.75, 0.9, 1.1],
  hillside: [0, 1, 3, 8],
  contrast: [0.2, 0.35, 0.5, 0.7],
};
const TILE = 160;
const FITTED_SIDE = 128;
/** Neighbouring tiles fade into each other within this many cells of their border. */
const FADE = 8;
/** Ground beyond that which is simulated and dropped, as it lacks the streams from outside. */
const MARGIN = 24;
/** Puts the 60 km north-east of the origin, where worlds lie, inside one tile, with the margins that the doublings need. */
const SHIFT = [44, 108];
/** Where the first tile lies on the valleys' noise. */
const CORNER = [-20, -4];
const KEPT_TILES = 256;

/** Heights keep their order, so the ground still drains. */
function inMetres(grid: Grid, { from, to }: Valleys): Grid {
  const data = grid.data.map((value) => {
    let below = 0;
    while (below < from.length - 2 && from[below + 1] < value) below++;
    return lerp(
      to[below],
      to[below + 1],
      clamp((value - from[below]) / (from[below + 1] - from[below] + 1e-9), -0.3, 1.5),
    );
  });
  return { ...grid, data };
}

/** A square in metres, as a tile of the endless field would hold it. */
export function valleySquare(seed: number, valleys: Valleys, left: number, top: number, side: number): Grid {
  return inMetres(
    cut(carveValleys(seed, valleys, left - MARGIN, top - MARGIN, side + 2 * MARGIN), MARGIN, MARGIN, side, side),
    valleys,
  );
}

/** The endless coarsest level of one landform: fixed tiles that fade into each other, so windows agree to the bit. */
export class ValleyField {
  private readonly tiles = new Map<string, Grid>();

  constructor(
    private readonly seed: number,
    private readonly valleys: Valleys,
  ) {}

  private tile(x: number, y: number): Grid {
    const key = `${x},${y}`;
    const tile =
      this.tiles.get(key) ??
      valleySquare(this.seed, this.valleys, CORNER[0] + x * TILE - FADE, CORNER[1] + y * TILE - FADE, TILE + 2 * FADE);
    return keepRecent(this.tiles, key, tile, KEPT_TILES);
  }

  read(west: number, north: number, columns: number, rows: number): Grid {
    const [left, top] = [west + SHIFT[0], north + SHIFT[1]];
    const grid = createGrid(columns, rows);
    const side = TILE + 2 * FADE;
    const weights = series(side).map((i) => smoothstep(0, 2 * FADE, Math.min(i + 0.5, side - i - 0.5)));
    for (let y = Math.floor((top - FADE) / TILE); y * TILE - FADE < top + rows; y++) {
      for (let x = Math.floor((left - FADE) / TILE); x * TILE - FADE < left + columns; x++) {
        const { data } = this.tile(x, y);
        const [dx, dy] = [x * TILE - FADE - left, y * TILE - FADE - top];
        for (let row = Math.max(0, -dy); row < Math.min(side, rows - dy); row++)
          for (let column = Math.max(0, -dx); column < Math.min(side, columns - dx); column++)
            grid.data[(row + dy) * columns + column + dx] += weights[row] * weights[column] * data[row * side + column];
      }
    }
    return grid;
  }
}

function quantilesOf(values: readonly number[], shares: readonly number[]): number[] {
  const sorted = Float32Array.from(values).sort();
  return shares.map((share) => sorted[Math.floor(share * sorted.length)]);
}

/** How much heights differ over a few distances: little, typically and at most. */
function textureOf(grids: readonly Grid[]): number[] {
  return [1, 2, 4, 8].flatMap((lag) => {
    const gaps = grids.flatMap(({ columns, data }) =>
      Array.from(data.subarray(lag * columns), (height, i) => Math.abs(height - data[i])),
    );
    return quantilesOf(gaps, [0.25, 0.5, 0.8, 0.97]).map((gap) => log(gap + 1));
  });
}

/** The network whose heights and texture are most like these crops of real ground at the coarsest level. */
export function fitValleys(crops: readonly Grid[], seed: number): Valleys {
  // The network's trunks all lie at one height, so the crops' lowest points are brought to one height too.
  const floors = crops.map(({ data }) => rangeOf(data)[0]);
  const floor = floors.reduce((a, b) => a + b) / floors.length;
  const to = quantilesOf(
    crops.flatMap(({ data }, i) => Array.from(data, (height) => height - floors[i] + floor)),
    QUANTILES,
  );
  const wanted = textureOf(crops);
  const fit = (shape: ValleyShape, squares: number): { valleys: Valleys; error: number } => {
    const grids = series(squares).map((i) =>
      cut(carveValleys(seed + i, shape, 0, 0, FITTED_SIDE + MARGIN), MARGIN / 2, MARGIN / 2, FITTED_SIDE, FITTED_SIDE),
    );
    const valleys = {
      ...shape,
      from: quantilesOf(
        grids.flatMap(({ data }) => [...data]),
        QUANTILES,
      ),
      to,
    };
    const texture = textureOf(grids.map((grid) => inMetres(grid, valleys)));
    return { valleys, error: texture.reduce((sum, value, i) => sum + (value - wanted[i]) * (value - wanted[i]), 0) };
  };
  let best = fit({ concavity: 0.6, hillside: 1, contrast: 0.35 }, 1);
  for (const key of ['concavity', 'contrast', 'hillside', 'concavity'] as const) {
    for (const value of CHOICES[key]) {
      const trial = value === best.valleys[key] ? best : fit({ ...best.valleys, [key]: value }, 1);
      if (trial.error < best.error) best = trial;
    }
  }
  return fit(best.valleys, 6).valleys;
}
