import { createHash, type Hash } from 'node:crypto';
import { ENGINE } from '../core/generated/release.js';
import { type Box, boxOf, joined, widened } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import type { Size } from '../core/window.js';
import { playRasters } from '../export/play-files.js';
import type { TileContext, TileTask } from '../export/tiling.js';
import { bytesOf } from '../formats/bytes.js';
import { MEASURES } from '../scatter/asset-rules.js';
import { overlaps } from '../scatter/clearings.js';
import { HABITAT_REACH } from '../scatter/habitat.js';
import { GULLY_REACH } from '../sculpt/patch.js';
import { bankReach, POINT, type Rivers } from '../water/rivers.js';
import type { Shores } from '../water/shores.js';
import type { Terrain } from '../world/terrain.js';
import { windowReach } from '../world/window/reach.js';

/** Adds to a hash the part of one input that lies within some bounds. */
type Slicer = (hash: Hash, bounds: Box) => void;

/** Samples beyond a window that slopes, shores and cubic interpolation read. */
const RING = 3;

function isGrid(value: object): value is Grid {
  return 'columns' in value && 'rows' in value && 'data' in value && value.data instanceof Float32Array;
}

/** Calls `visit` with the start and end of each row of a grid over `size` that the bounds read. */
function forRows(
  { columns, rows }: Omit<Grid, 'data'>,
  size: Size,
  bounds: Box,
  visit: (from: number, to: number) => void,
): void {
  const column = (x: number, ring: number): number =>
    clamp(Math.round((x / size[0]) * (columns - 1)) + ring, 0, columns - 1);
  const row = (y: number, ring: number): number =>
    clamp(Math.round((1 - y / size[1]) * (rows - 1)) + ring, 0, rows - 1);
  const [west, east] = [column(bounds[0], -RING), column(bounds[2], RING)];
  for (let at = row(bounds[3], -RING); at <= row(bounds[1], RING); at++)
    visit(at * columns + west, at * columns + east + 1);
}

function gridSlicer(shape: Omit<Grid, 'data'>, values: Float32Array | Uint8Array, size: Size): Slicer {
  return (hash, bounds) =>
    forRows(shape, size, bounds, (from, to) => void hash.update(bytesOf(values.subarray(from, to))));
}

/** A lake's number changes when another comes or goes, so its level and bed stand for it. */
function shoreSlicer(shores: Shores, size: Size): Slicer {
  const { bodies, levels, beds } = shores;
  return (hash, bounds) =>
    forRows(shores, size, bounds, (from, to) => {
      const runs: unknown[] = [];
      for (let at = from; at < to; at++)
        if (at === from || bodies[at] !== bodies[at - 1])
          runs.push(at, bodies[at] === 0, levels[bodies[at]], beds[bodies[at]]);
      hash.update(runs.join());
    });
}

/** Reaches are split and renumbered by changes far away, so their stretches count one by one, in any order. */
function riverSlicer({ points, starts, bounds: boxes }: Rivers): Slicer {
  const words = new Uint32Array(points.buffer, points.byteOffset, points.length);
  return (hash, bounds) => {
    const stretches: string[] = [];
    for (let reach = 0; reach < starts.length - 1; reach++) {
      if (!overlaps(bounds, [boxes[4 * reach], boxes[4 * reach + 1], boxes[4 * reach + 2], boxes[4 * reach + 3]]))
        continue;
      for (let at = POINT * starts[reach]; at < POINT * (starts[reach + 1] - 1); at += POINT) {
        const [x, y, toX, toY] = [points[at], points[at + 1], points[at + POINT], points[at + POINT + 1]];
        const box = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)] as const;
        if (overlaps(bounds, widened(box, bankReach(Math.max(points[at + 3], points[at + POINT + 3])))))
          stretches.push(words.subarray(at, at + 2 * POINT).join());
      }
    }
    hash.update(stretches.sort().join(';'));
  };
}

/** A digest of plain data. `skips` may claim any part of it. */
function digestOf(data: unknown, skips: (part: object) => boolean = (): boolean => false): string {
  const hash = createHash('sha256');
  const text = JSON.stringify(data, (_, value) => {
    if (typeof value === 'number') return `${value}`;
    if (typeof value !== 'object' || value === null) return value;
    if (skips(value)) return 'local';
    if (!ArrayBuffer.isView(value)) return value;
    hash.update(bytesOf(value));
    return value.byteLength;
  });
  return hash.update(text).digest('hex');
}

/** Of a list, only the items that touch the bounds count. */
function listSlicer<Item>(items: readonly Item[], boxOf: (item: Item) => Box): Slicer {
  const known = items.map((item) => ({ box: boxOf(item), digest: digestOf(item) }));
  return (hash, bounds) =>
    void hash.update(known.map(({ box, digest }) => (overlaps(box, bounds) ? digest : '')).join(''));
}

/** Sites and roads count where they reach, unless an asset is placed or turned by the nearest one, however far. */
function infrastructureSlicers({ infrastructure, widestBeds, scatter: { rules, land } }: Terrain): [object, Slicer][] {
  const isSought = rules.assets.some(
    ({ facesRoad, limits }) => facesRoad || limits.some(({ measure }) => measure >= MEASURES.indexOf('road')),
  );
  if (!infrastructure || isSought) return [];
  const slack = RING * widestBeds;
  const slicers: [object, Slicer][] = [
    [
      infrastructure.sites,
      listSlicer(infrastructure.sites, ({ x, y, radius, blend }) => boxOf([[x, y]], radius + blend + slack)),
    ],
    [
      infrastructure.ways,
      listSlicer(infrastructure.ways, ({ box, width, reach }) => widened(box, width + reach + slack)),
    ],
  ];
  return land.arrangement ? [...slicers, [land.arrangement.roads, (): void => undefined]] : slicers;
}

/**
 * Gives a key for what a tile within some bounds is made from. Inputs that are known to be read only near a tile count by
 * that part; any other counts whole, so an input that this does not know costs rebuilds and never leaves a tile stale.
 */
export function tileKeys(context: TileContext): (task: TileTask, job: string, placed: Box | null) => string {
  const { terrain, masks } = context;
  const { relief, waters, patches, scatter, size } = terrain;
  const { original } = relief;
  const slicers = new Map<object | null | undefined, Slicer>();
  const addGrids = (holder: object): void => {
    for (const part of Object.values(holder).flat())
      if (typeof part === 'object' && part && isGrid(part)) slicers.set(part, gridSlicer(part, part.data, size));
  };
  // Symmetry reads the ground at a tile's images too.
  if (!terrain.symmetry) {
    for (const holder of [relief, terrain.cover, scatter.land, masks.fields, original ?? {}]) addGrids(holder);
    if (original) slicers.set(original.grid, gridSlicer(original.grid, original.grid.data, original.size));
    slicers.set(scatter.land.soilTypes, gridSlicer(waters.shores, scatter.land.soilTypes, size));
    slicers.set(waters.shores, shoreSlicer(waters.shores, size));
    for (const [part, slicer] of infrastructureSlicers(terrain)) slicers.set(part, slicer);
    slicers.set(waters.rivers, riverSlicer(waters.rivers));
    slicers.set(
      patches,
      listSlicer(
        patches.filter((patch) => patch !== null),
        ({ box, spacing: own }) => widened(box, GULLY_REACH * own),
      ),
    );
    slicers.set(
      scatter.rules.clearings,
      listSlicer(scatter.rules.clearings, ({ bounds }) => bounds),
    );
  }
  // A terrain's stamp differs from build to build.
  const unstamped = { ...context, terrain: { ...terrain, stamp: undefined } };
  const common = digestOf([ENGINE, unstamped, playRasters(terrain)], (part) => slicers.has(part));
  const reach = HABITAT_REACH.metres;
  return ({ bounds, spacing, params }, job, placed): string => {
    const coarsest = Math.max(spacing, scatter.land.spacing);
    const margin = reach + windowReach(terrain, coarsest) + RING * coarsest;
    const hash = createHash('sha256')
      .update(common)
      .update(JSON.stringify([job, params]));
    for (const slice of slicers.values()) {
      slice(hash, widened(joined(bounds, placed ?? bounds), margin));
      hash.update('/');
    }
    return hash.digest('hex').slice(0, 32);
  };
}

/** The key of a tile that is made from files with these digests. */
export function derivedKey(job: string, params: unknown, digests: readonly string[]): string {
  return digestOf([ENGINE, job, params, digests]).slice(0, 32);
}
