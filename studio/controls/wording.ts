// What the schemas leave unsaid: friendlier names, which keys are seldom needed, and the usual choices for open values.
import type { RecipePath } from 'verdure';
import { type CheckedRecipe, dotted, isMapping, paintOrder, resolveBiomes } from 'verdure/internal';
import { recipe } from '../state/recipe.js';
import { titled } from '../ui/format.js';
import { roleAt } from './defaults.js';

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
  ['also', 'Also on'],
  ['except', 'Not on'],
  ['at', 'Place'],
  ['over', 'Runs along'],
  ['layer', 'Material'],
]);

const RARE = new Set([
  ...['basis', 'octaves', 'lacunarity', 'gain', 'warp', 'direction', 'floor', 'headland', 'seed', 'origin', 'model'],
  ...['northWest', 'northEast', 'southWest', 'southEast', 'middle', 'leastLake', 'restAngle', 'shield', 'regions'],
  ...['crop', 'cropUnits', 'window', 'overview', 'cellSize', 'crs', 'heightScale', 'heightOffset', 'heightUnit'],
  ...['encoding', 'channel', 'decimal', 'nodata', 'southFirst', 'raw', 'fillVoids', 'removeSpikes', 'smoothTerraces'],
]);

const STACK_KEYS: readonly unknown[] = ['steps', 'materials'];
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

/** `owner` is the mapping that has the key. */
export function isRare(key: string, owner: unknown, path: RecipePath): boolean {
  const { op, points, type } = isMapping(owner) ? owner : ({} as Record<string, unknown>);
  if (op) return key === 'seed';
  // As a mask, a shape runs from 0 to 1 whatever its height.
  const isShapedMask = type && points && roleAt(path) === 'mask';
  return RARE.has(key) || (Boolean(isShapedMask) && ['height', 'between'].includes(key));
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

export function maskNames(): string[] {
  return Object.keys(recipe.value.checked.masks);
}

export function suggestionsFor(path: RecipePath): readonly (string | number)[] | undefined {
  const key = path.at(-1);
  if (key === 'resolution') return [129, 257, 513, 1025, 2049, 4097, 8193, 16385];
  if (key === 'simulation') return [129, 257, 513, 1025, 2049];
  if (key === 'biome' || key === 'biomes') return biomeNames();
  return key === 'landform' && path.at(-3) !== 'types' ? LANDFORMS : undefined;
}

/** What a key that names a material may take. */
export function materialChoices(path: RecipePath): string[] {
  const names = paintOrder(recipe.value.checked.materials);
  return path[0] === 'materials' ? names.filter((name) => name !== path[1]) : [...names, 'none'];
}

export function titleOfStep({ steps }: CheckedRecipe, index: number): string {
  return steps[index]?.name || titled(steps[index]?.op ?? 'step');
}

/** A key of the recipe, in the words of the panels: "Terrace: mask". */
export function titleOfPlace(checked: CheckedRecipe, path: RecipePath): string {
  const [key, entry, ...rest] = path;
  if (key === 'masks') return String(entry);
  if (key !== 'steps' && key !== 'materials') return dotted(path);
  const owner = key === 'steps' ? titleOfStep(checked, Number(entry)) : String(entry);
  return rest.length > 0 ? `${owner}: ${labelFor(String(rest[0])).toLowerCase()}` : owner;
}

export function listOfPlaces(checked: CheckedRecipe, paths: readonly RecipePath[]): string {
  const titles = paths.map((path) => titleOfPlace(checked, STACK_KEYS.includes(path[0]) ? path.slice(0, 2) : path));
  return new Intl.ListFormat('en-GB').format(new Set(titles));
}
