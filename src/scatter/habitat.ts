import type { Box } from '../core/geometry.js';
import { type Grid, rangeOf } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { keepRecent } from '../core/recent.js';
import type { Size, Window } from '../core/window.js';
import type { Reach } from '../graph/operator.js';
import { MaskAtPoints } from '../masks/at-points.js';
import type { Mask, MaskGround } from '../masks/mask.js';
import type { Waters } from '../water/carve.js';
import type { Arrangement } from './arrangement.js';
import { type Clearing, overlaps } from './clearings.js';
import { EXACT_REACH, RiverIndex } from './river-index.js';
import { COVERS } from './schema.js';
import type { WaterDistance } from './water-distance.js';

/** What rules read besides the ground itself; plain data. Each grid spans the world. */
export interface HabitatLayers extends Readonly<WaterDistance> {
  readonly size: Size;
  /** Of the lattice on which rules read the ground. */
  readonly spacing: number;
  readonly seaLevel: number;
  readonly waters: Waters;
  readonly warmth: Grid;
  readonly lapse: number;
  /** By the id of a biome that a mask places: the least and the greatest °C that its plants meet. */
  readonly placedWarmth?: Readonly<Record<number, readonly [number, number]>>;
  readonly rain: Grid;
  readonly wetness: Grid;
  readonly soilDepth: Grid;
  readonly soilTypes: Uint8Array;
  readonly masks: readonly Mask[];
  readonly arrangement?: Arrangement;
}

/** The final heights, the biomes and the summer paint layers of a window: all the defaults, then the recipe's own. */
export type GroundReader = (window: Window) => {
  readonly heights: Float32Array;
  readonly biomes: Uint8Array;
  readonly layers: readonly Uint8Array[];
  /** The same with the floor of woods that masks place, if there are any. */
  readonly underTrees?: readonly Uint8Array[];
  readonly finer?: HabitatTile['finer'];
  /** Needed only where there are masks. */
  groundFor?(mask: Mask): MaskGround;
};

/** Cells along a tile's side, and the samples round it that finding a cliff's foot reads. */
const TILE = 64;
const BORDER = 3;
const STRIDE = TILE + 1 + 2 * BORDER;
export const TILE_SHAPE = { TILE, BORDER, STRIDE } as const;
/** In metres: what rounding two scales to hundredths can add to the widest footprints. */
const ROUNDED_FOOTPRINTS = 2;
/** How far round the darts in a trace their rules read the ground, in samples of the land's spacing. */
export const HABITAT_REACH = { metres: EXACT_REACH + ROUNDED_FOOTPRINTS, samples: BORDER + 1 } as const satisfies Reach;
const CACHED_TILES = 400;
const FOOT_REACH = 14;
const [FOREST, ROCK, EDGE] = [COVERS.indexOf('forest'), COVERS.indexOf('rock'), COVERS.indexOf('edge')];

/** Arrays are STRIDE samples a side, from the north. */
export interface HabitatTile {
  readonly heights: Float32Array;
  /** The level of the still water that may cover each sample. */
  readonly levels: Float32Array;
  /** Whether all of it lies well above those levels. */
  readonly isHighAndDry: boolean;
  readonly biomes: Uint8Array;
  /** In the order of COVERS, then the recipe's own materials, then any default ones as ground cover meets them under woods. */
  readonly covers: readonly Uint8Array[];
  readonly masks: readonly MaskAtPoints[];
  readonly rivers: RiverIndex;
  readonly clearings: readonly Clearing[];
  /** Where the ground has edits too small for the lattice: how many times to double it at a point. */
  readonly finer: ((x: number, y: number) => number) | null;
}

function levelsOver({ shores, spacing }: Waters, window: Window): Float32Array {
  const ratio = window.spacing / spacing;
  const levels = new Float32Array(STRIDE * STRIDE);
  for (let row = 0, i = 0; row < STRIDE; row++) {
    const line = clamp(shores.rows - 1 - Math.round((window.north - row) * ratio), 0, shores.rows - 1) * shores.columns;
    for (let column = 0; column < STRIDE; column++)
      levels[i++] =
        shores.levels[shores.bodies[line + clamp(Math.round((window.west + column) * ratio), 0, shores.columns - 1)]];
  }
  return levels;
}

/** Ground that has bare rock a little way uphill, and less of it itself. */
function feetOfCliffs(heights: Float32Array, rock: Uint8Array, spacing: number): Uint8Array {
  const feet = new Uint8Array(rock.length);
  if (rock.every((weight) => weight === 0)) return feet;
  const steps = clamp(Math.round(FOOT_REACH / spacing), 1, BORDER);
  for (let row = BORDER; row < STRIDE - BORDER; row++) {
    for (let i = row * STRIDE + BORDER; i < (row + 1) * STRIDE - BORDER; i++) {
      const east = heights[i + 1] - heights[i - 1];
      const south = heights[i + STRIDE] - heights[i - STRIDE];
      const longer = Math.max(Math.abs(east), Math.abs(south)) || 1;
      const uphill = Math.round(east / longer) + Math.round(south / longer) * STRIDE;
      let above = 0;
      for (let step = 1; step <= steps; step++) above = Math.max(above, rock[i + step * uphill]);
      feet[i] = Math.max(0, above - rock[i]);
    }
  }
  return feet;
}

/** The ground that rules read, made a tile at a time as darts land on it. */
export class HabitatTiles {
  private readonly tiles: Map<number | string, HabitatTile> = new Map();

  constructor(
    readonly land: HabitatLayers,
    private readonly clearings: readonly Clearing[],
    private readonly read: GroundReader,
  ) {}

  /** Tiles count from the south-west, on the lattice doubled `level` times. */
  tile(level: number, column: number, row: number): HabitatTile {
    const key = level === 0 ? row * 4096 + column : `${level} ${column} ${row}`;
    return (
      this.tiles.get(key) ??
      keepRecent(this.tiles, key, this.make(this.land.spacing / (1 << level), column, row), CACHED_TILES)
    );
  }

  private make(spacing: number, column: number, row: number): HabitatTile {
    const { waters } = this.land;
    const window = {
      spacing,
      west: column * TILE - BORDER,
      north: (row + 1) * TILE + BORDER,
      columns: STRIDE,
      rows: STRIDE,
    };
    const { heights, biomes, layers, underTrees = [], finer = null, groundFor } = this.read(window);
    const side = TILE * spacing;
    const bounds: Box = [column * side, row * side, (column + 1) * side, (row + 1) * side];
    const levels = levelsOver(waters, window);
    const [lowest, highest] = rangeOf(heights);
    const edges = layers[FOREST].map((weight) => (weight * (255 - weight)) >> 6);
    return {
      heights,
      levels,
      isHighAndDry: lowest > rangeOf(levels)[1] + 0.1 + 0.15 * (highest - lowest),
      biomes,
      finer,
      covers: layers
        .toSpliced(EDGE, 0, edges, feetOfCliffs(heights, layers[ROCK], spacing))
        .concat(underTrees.slice(0, EDGE)),
      masks: this.land.masks.map((mask) => new MaskAtPoints(mask, window, groundFor?.(mask) as MaskGround)),
      rivers: new RiverIndex(waters.rivers, bounds, this.land.spacing),
      clearings: this.clearings.filter((clearing) => overlaps(clearing.bounds, bounds)),
    };
  }
}
