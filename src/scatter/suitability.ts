import { smoothstep } from '../core/maths.js';
import { SOIL_TYPES } from '../terrain/soil.js';
import type { AssetRules } from './asset-rules.js';
import { isCleared } from './clearings.js';
import { isInCluster, smoothField } from './patterns.js';
import type { Spot } from './spot.js';

const ANY_SOIL = (1 << SOIL_TYPES.length) - 1;
/** Over this many °C above its limit, an asset thins out and shrinks, as trees do at the tree line. */
const COLD_FRINGE = 2;

/** Whether the spot is within all of an asset's ranges. */
export function tolerates({ limits, soils }: AssetRules, spot: Spot): boolean {
  for (let i = 0; i < limits.length; i++) {
    const value = spot.measure(limits[i].measure);
    if (value < limits[i].least || value > limits[i].greatest) return false;
  }
  return soils === ANY_SOIL || ((soils >> spot.soilType()) & 1) === 1;
}

/** From 0 at the cold end of an asset's range to 1 beyond its fringe. */
export function vigourOf({ coldest }: AssetRules, spot: Spot): number {
  return coldest === null ? 1 : Math.max(0, Math.min(1, (spot.temperature() - coldest) / COLD_FRINGE));
}

/** The share of its density that the ground's cover allows an asset. */
export function coverShare({ cover }: AssetRules, spot: Spot): number {
  if (cover === null) return 1;
  let share = 0;
  for (let i = 0; i < cover.length; i += 2) share += spot.cover(cover[i]) * cover[i + 1];
  return share < 1 ? share : 1;
}

/** The share that its mask, patches and clusters allow. Patterns narrower than `blur` metres count by their mean. */
export function patternShare(asset: AssetRules, spot: Spot, blur: number): number {
  const { cluster, mask, patches } = asset;
  let share = 1;
  if (cluster !== null && 2 * cluster.radius < blur) share = cluster.coverage;
  else if (cluster !== null && !isInCluster(cluster, spot.x, spot.y)) return 0;
  if (mask >= 0) share *= spot.mask(mask);
  if (patches.depth === 0 || patches.size < blur) return share * (1 - patches.depth / 2);
  return share * (1 - patches.depth * smoothstep(0.58, 0.42, smoothField(patches.seed, patches.size, spot.x, spot.y)));
}

/** Whether the spot is dry and not kept clear. */
export function isOpen(index: number, asset: AssetRules, spot: Spot): boolean {
  const { clearings } = spot.tile;
  for (let i = 0; i < clearings.length; i++) if (isCleared(clearings[i], index, spot.x, spot.y)) return false;
  return spot.isDry(asset.footprint * asset.scale[1]);
}
