// What the schemas leave unsaid: friendlier names, which keys are seldom needed, and the usual choices for open values.
import type { RecipePath } from 'verdure';
import { resolveBiomes } from 'verdure/internal';
import { recipe } from '../state/recipe.js';
import { titled } from '../ui/format.js';

const LABELS: ReadonlyMap<string, string> = new Map([
  ['azimuth', 'Sun bearing'],
  ['elevation', 'Sun height'],
  ['colour', 'Plant colour'],
  ['cover', 'Ground cover'],
  ['freshWater', 'To fresh water'],
  ['coast', 'To the coast'],
  ['crs', 'Coordinates'],
  ['lapse', 'Fall with height'],
  ['leastLake', 'Smallest lake'],
  ['op', 'Operation'],
  ['path', 'File'],
]);

const RARE = new Set([
  ...['basis', 'octaves', 'lacunarity', 'gain', 'warp', 'direction', 'floor', 'headland', 'seed', 'origin', 'model'],
  ...['northWest', 'northEast', 'southWest', 'southEast', 'middle', 'leastLake', 'restAngle', 'shield', 'regions'],
  ...['crop', 'cropUnits', 'window', 'overview', 'cellSize', 'crs', 'heightScale', 'heightOffset', 'heightUnit'],
  ...['encoding', 'channel', 'decimal', 'nodata', 'southFirst', 'raw', 'fillVoids', 'removeSpikes', 'smoothTerraces'],
]);

const RANGES = ['altitude', 'between', 'heightRange'];
const OPTIONAL = ['latitude', 'nearWater', 'strength', 'nodata', 'crop', 'window', 'group'];

export const LANDFORMS: readonly string[] = ['alps', 'hills', 'canyon', 'desert', 'tropical', 'glacial'];

export function labelFor(key: string): string {
  return LABELS.get(key) ?? titled(key);
}

/** The keys that change the most come first. */
export function sortKeys(keys: readonly string[]): string[] {
  const leading = keys.includes('shape') ? ['shape', 'land', 'height', 'plains'] : [];
  return [...new Set([...leading, ...keys])];
}

export function isRare(key: string): boolean {
  return RARE.has(key);
}

/** Whether a pair of numbers runs from low to high. */
export function isRange(path: RecipePath): boolean {
  const key = String(path.at(-1));
  return RANGES.includes(key) || (path[0] === 'scatter' && path.length === 4 && path[1] !== 'masks');
}

/** What an empty box means: that nothing is in use, or that no one value is. */
export function blankWord(path: RecipePath): string {
  return OPTIONAL.includes(String(path.at(-1))) ? 'None' : 'Auto';
}

export function biomeNames(): string[] {
  return resolveBiomes(recipe.value.checked.biomes).types.map(({ name }) => name);
}

export function suggestionsFor(path: RecipePath): readonly (string | number)[] | undefined {
  const key = path.at(-1);
  if (key === 'resolution') return [129, 257, 513, 1025, 2049, 4097, 8193, 16385];
  if (key === 'simulation') return [129, 257, 513, 1025, 2049];
  if (key === 'biome' || key === 'biomes') return biomeNames();
  return key === 'landform' && path.at(-3) !== 'types' ? LANDFORMS : undefined;
}
