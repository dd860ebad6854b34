import { powerOfTwo } from '../core/maths.js';
import { keepRecent } from '../core/recent.js';
import { axesIn, interpolateAt, windowAt, windowOf } from '../core/resample.js';
import { withKernels } from '../core/terrain-kernels.js';
import { grow, type Window } from '../core/window.js';
import type { Distance } from '../graph/operator.js';
import { addOriginal, type Block, copyOverlap, originalSpacing, type Relief, refineBlock } from './detail.js';
import { GULLY_MARGIN } from './gullies.js';

/** Beyond this, lattice coordinates outgrow 32-bit floats. */
const LAST_LEVEL = 8;
const FINEST_SPACING = 0.05;
/** Blocks of about this side keep their working arrays in the processor's cache. */
const BLOCK_SIDE = 320;
const TILE_SIDE = 96;
const CACHED_TILES = 600;

/** The window at `spacing` that cubic interpolation of `window` reads. */
function cover(window: Window, spacing: number): Window {
  const ratio = window.spacing / spacing;
  const west = Math.floor(window.west * ratio) - 1;
  const north = Math.ceil(window.north * ratio) + 1;
  const east = Math.ceil((window.west + window.columns - 1) * ratio) + 2;
  const south = Math.floor((window.north - window.rows + 1) * ratio) - 2;
  return { spacing, west, north, columns: east - west + 1, rows: north - south + 1 };
}

/** Cubic interpolation weighs no sample further away than this. `cover` may hold one more, unread. */
const CUBIC_SAMPLES = 2;

/** Each level reads GULLY_MARGIN of its own samples and CUBIC_SAMPLES of the level before. Spacings halve, so the sums are bounded. */
export function detailReach({ spacing }: Relief): Distance {
  return { metres: (GULLY_MARGIN + 2 * CUBIC_SAMPLES) * spacing, samples: 0 };
}

function emptyBlock(window: Window): Block {
  return {
    window,
    heights: new Float32Array(window.columns * window.rows),
    flow: new Float32Array(window.columns * window.rows),
  };
}

function cuts(count: number): number[] {
  const pieces = Math.max(1, Math.round(count / BLOCK_SIDE));
  return Array.from({ length: pieces + 1 }, (_, piece) => Math.round((piece * count) / pieces));
}

/**
 * Levels of detail below the simulation grid, each twice as fine as the one before. A level depends on the one before
 * only within a margin, so any division into blocks gives the same bits. Small windows go through a cache of tiles.
 */
export class Pyramid {
  private readonly tiles: Map<string, Block> = new Map();

  constructor(private readonly relief: Relief) {}

  /** The heights of any window, from the first level that is fine enough for it. */
  heights(window: Window): Float32Array {
    const { relief } = this;
    let level = 0;
    const needsDetail = window.spacing < 0.98 * originalSpacing(relief);
    while (
      needsDetail &&
      level < LAST_LEVEL &&
      this.spacingOf(level) > Math.max(window.spacing * 1.0001, 2 * FINEST_SPACING)
    )
      level++;
    const block = level > 0 ? this.block(level, cover(window, this.spacingOf(level))) : undefined;
    return withKernels((kernels) => {
      const address = block
        ? interpolateAt(kernels, { ...block.window, data: block.heights }, ...axesIn(block.window, window), 'cubic')
        : windowAt(kernels, relief.heights, relief.size, window, 'cubic');
      addOriginal(kernels, address, relief, window, 1);
      return kernels.f32(address, window.columns * window.rows).slice();
    });
  }

  private spacingOf(level: number): number {
    return this.relief.spacing / powerOfTwo(level);
  }

  private block(level: number, window: Window): Block {
    if (level === 0) {
      const { heights, flow, size } = this.relief;
      return {
        window,
        heights: windowOf(heights, size, window, 'linear').data,
        flow: windowOf(flow, size, window, 'linear').data,
      };
    }
    return Math.max(window.columns, window.rows) <= TILE_SIDE
      ? this.fromTiles(level, window)
      : this.compute(level, window);
  }

  private compute(level: number, window: Window): Block {
    const parent = this.block(level - 1, cover(grow(window, GULLY_MARGIN), this.spacingOf(level - 1)));
    const block = emptyBlock(window);
    const [across, down] = [cuts(window.columns), cuts(window.rows)];
    for (let y = 1; y < down.length; y++) {
      for (let x = 1; x < across.length; x++) {
        const part = {
          spacing: window.spacing,
          west: window.west + across[x - 1],
          north: window.north - down[y - 1],
          columns: across[x] - across[x - 1],
          rows: down[y] - down[y - 1],
        };
        refineBlock(this.relief, level, parent, part, block);
      }
    }
    return block;
  }

  private fromTiles(level: number, window: Window): Block {
    const block = emptyBlock(window);
    const [east, south] = [window.west + window.columns - 1, window.north - window.rows + 1];
    for (let y = Math.floor(south / TILE_SIDE); y * TILE_SIDE <= window.north; y++) {
      for (let x = Math.floor(window.west / TILE_SIDE); x * TILE_SIDE <= east; x++) {
        const tile = this.tile(level, x, y);
        const [west, north] = [Math.max(window.west, tile.window.west), Math.min(window.north, tile.window.north)];
        const columns = Math.min(east + 1, (x + 1) * TILE_SIDE) - west;
        copyOverlap(tile, block, {
          spacing: window.spacing,
          west,
          north,
          columns,
          rows: north - Math.max(south, y * TILE_SIDE) + 1,
        });
      }
    }
    return block;
  }

  private tile(level: number, x: number, y: number): Block {
    const key = `${level} ${x} ${y}`;
    const window = {
      spacing: this.spacingOf(level),
      west: x * TILE_SIDE,
      north: (y + 1) * TILE_SIDE - 1,
      columns: TILE_SIDE,
      rows: TILE_SIDE,
    };
    return keepRecent(this.tiles, key, this.tiles.get(key) ?? this.compute(level, window), CACHED_TILES);
  }
}
