// Box on what a patch of ground offers, so that darts that cannot land there are skipped without reading it.

import type { Box } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import type { Size } from '../core/window.js';
import { MAX_MATERIALS } from '../materials/paint-layers.js';
import { type AssetRules, MEASURES } from './asset-rules.js';
import { type HabitatLayers, type HabitatTile, type HabitatTiles, TILE_SHAPE } from './habitat.js';
import { CHANCE_STEPS, type ScatterLayer } from './layers.js';
import { COVERS } from './schema.js';
import { chanceAt } from './throw.js';

const { TILE, BORDER, STRIDE } = TILE_SHAPE;
const [WATER, FRESH_WATER, COAST] = (['water', 'freshWater', 'coast'] as const).map((name) => MEASURES.indexOf(name));
/** More than rounding can add to a value read between samples. */
const SLACK = 1e-6;

interface Extremes {
  readonly bounds: Box;
  readonly biomes: Set<number>;
  /** The greatest weight of each cover. */
  readonly covers: Uint8Array;
  /** Whether any distance to a river is measured from its curve, and so may be less than the grid's. */
  isByRiver: boolean;
  readonly tiles: HabitatTile[];
}

function addSamples(found: Extremes, { biomes, covers }: HabitatTile, first: number, last: number): void {
  for (let at = first; at <= last; at++)
    if (at === first || biomes[at] !== biomes[at - 1]) found.biomes.add(biomes[at]);
  for (let cover = 0; cover < covers.length; cover++) {
    const weights = covers[cover];
    for (let at = first; at <= last; at++) if (weights[at] > found.covers[cover]) found.covers[cover] = weights[at];
  }
}

/** Null where strokes make spots read finer ground. */
function extremesWithin(habitat: HabitatTiles, bounds: Box): Extremes | null {
  const { size, spacing } = habitat.land;
  const cellOf = (side: number): number => (clamp(bounds[side], 0, size[side & 1] - 0.01) * (1 / spacing)) | 0;
  const [left, bottom, right, top] = [cellOf(0), cellOf(1), cellOf(2), cellOf(3)];
  const found = {
    bounds,
    biomes: new Set<number>(),
    covers: new Uint8Array(2 * COVERS.length + MAX_MATERIALS),
    isByRiver: false,
    tiles: [] as HabitatTile[],
  };
  for (let tileRow = (bottom / TILE) | 0; tileRow * TILE <= top; tileRow++) {
    for (let tileColumn = (left / TILE) | 0; tileColumn * TILE <= right; tileColumn++) {
      const tile = habitat.tile(0, tileColumn, tileRow);
      if (tile.finer) return null;
      found.tiles.push(tile);
      found.isByRiver ||= tile.rivers.mayReach(bounds);
      const first = Math.max(0, left - tileColumn * TILE);
      const last = Math.min(TILE, right + 1 - tileColumn * TILE);
      for (let row = Math.max(0, bottom - tileRow * TILE); row <= Math.min(TILE, top + 1 - tileRow * TILE); row++) {
        const line = (TILE + BORDER - row) * STRIDE + BORDER;
        addSamples(found, tile, line + first, line + last);
      }
    }
  }
  return found;
}

/** The least and the greatest of the samples that spots within `bounds` read from a grid that spans the world. */
function rangeWithin({ columns, rows, data }: Grid, size: Size, bounds: Box): [number, number] {
  const cellOf = (side: number, samples: number): number =>
    clamp((bounds[side] * (1 / size[side & 1]) * (samples - 1)) | 0, 0, samples - 2);
  const [left, right, top] = [cellOf(0, columns), cellOf(2, columns) + 1, cellOf(3, rows) + 1];
  let least = Infinity;
  let greatest = -Infinity;
  for (let row = cellOf(1, rows); row <= top; row++) {
    const line = (rows - 1 - row) * columns;
    for (let at = line + left; at <= line + right; at++) {
      if (data[at] < least) least = data[at];
      if (data[at] > greatest) greatest = data[at];
    }
  }
  return [least - SLACK, greatest + SLACK];
}

function isTooFarFromWater({ limits }: AssetRules, land: HabitatLayers, { bounds, isByRiver }: Extremes): boolean {
  for (const { measure, greatest } of limits) {
    if (measure !== WATER && measure !== FRESH_WATER && measure !== COAST) continue;
    const isNear = (distances: Grid): boolean => rangeWithin(distances, land.size, bounds)[0] <= greatest;
    const hasFresh = measure !== COAST && (isByRiver || isNear(land.freshDistance));
    if (!hasFresh && !(measure !== FRESH_WATER && isNear(land.coastDistance))) return true;
  }
  return false;
}

/** The most of its density that an asset can have anywhere on the patch. */
function greatestShare(asset: AssetRules, land: HabitatLayers, extremes: Extremes): number {
  const { cover, mask } = asset;
  let share = cover === null ? 1 : 0;
  for (let i = 0; cover !== null && i < cover.length; i += 2) share += (extremes.covers[cover[i]] / 255) * cover[i + 1];
  if (share === 0 || isTooFarFromWater(asset, land, extremes)) return 0;
  return mask >= 0 && extremes.tiles.every(({ masks }) => masks[mask].isEmpty) ? 0 : Math.min(1, share);
}

/** No dart of a layer lands within `bounds` unless its luck is below this. */
export function ceilingWithin(
  layer: ScatterLayer,
  assets: readonly AssetRules[],
  habitat: HabitatTiles,
  bounds: Box,
): number {
  const extremes = extremesWithin(habitat, bounds);
  if (!extremes) return 1;
  let ceiling = 0;
  for (const biome of extremes.biomes) {
    let before = 0;
    for (const mix of layer.mixes[biome]) {
      let share = 0;
      for (let i = 0; i < mix.members.length && share < 1; i++)
        share = Math.max(share, greatestShare(assets[mix.members[i]], habitat.land, extremes));
      if (share > 0) ceiling = Math.max(ceiling, before + chanceAt(mix, share) + SLACK);
      before += mix.chances[CHANCE_STEPS];
    }
  }
  return ceiling;
}
