import type { ZodType } from 'zod';
import { didYouMean, dotted, entryError, InputError, keyError, labelled, type RecipePath } from '../../core/errors.js';
import { withFile } from '../../core/files.js';
import { type Box, lengthOf, placeText, shared } from '../../core/geometry.js';
import { fold } from '../../core/text.js';
import { type Size, sizeOf, type Window } from '../../core/window.js';
import type { Ground } from '../../formats/ground.js';
import { type GeoLine, readLines } from '../../level/geojson.js';
import { type Mobility, mobilityOf } from '../../level/passable.js';
import type { DrawnRiver } from '../../level/rivers/drawn-rivers.js';
import { meandering } from '../../level/rivers/meanders.js';
import { clipped } from '../../level/roads/curve.js';
import type { PlannedRoad } from '../../level/roads/roads.js';
import {
  boxOfLock,
  type LockRecipe,
  MAX_LINES,
  type RiverRecipe,
  riverSchema,
  roadSchema,
  type SiteRecipe,
} from '../../level/schema.js';
import { checkSites } from '../../level/sites/sites.js';
import { boxImages, imagesOf, type Symmetry, symmetryOf } from '../../level/symmetry/symmetry.js';
import type { CheckedRecipe, ResolvedRecipe } from '../recipe/recipe.js';
import { MAX_RECIPE_BYTES, parseRecipe } from '../recipe/text.js';
import type { Session } from '../session.js';

export interface PlannedLock {
  readonly label: string;
  readonly recipePath: RecipePath;
  readonly box: Box;
  readonly blend: number;
  /** The lock as the recipe gives it. Under symmetry, `box` may be an image of its area. */
  readonly given: LockRecipe;
  /** The recipe that it keeps to, which a lock that is stored does not need. */
  readRecipe(): Promise<CheckedRecipe>;
}

/** A recipe's sites, roads, rivers and locks, checked, with their files read. */
export interface LevelPlan {
  readonly symmetry: Symmetry | null;
  readonly mobility: Mobility;
  readonly sites: readonly SiteRecipe[];
  readonly roads: readonly PlannedRoad[];
  /** These two hold every player's. */
  readonly rivers: readonly DrawnRiver[];
  readonly locks: readonly PlannedLock[];
}

/** All drawn lines together may be this many times as long as the map. */
const MAX_LENGTH = 200;

type Line = GeoLine & { readonly place: string; readonly label: string };
type LineReader = (path: string) => Promise<GeoLine[]>;

function labelOf(recipePath: RecipePath, name: string | undefined): string {
  return name ? `${dotted(recipePath)} (${name})` : dotted(recipePath);
}

export function usualRiver({ path }: RiverRecipe, size: Size): { width: number; meanders: number } {
  return { width: Math.max(...size) / 400, meanders: path ? 0 : 1 };
}

export function usualLockBlend(size: Size): number {
  return 0.04 * Math.min(...size);
}

/** The lines of one entry, within the map. */
async function linesOf(entry: RiverRecipe, recipePath: RecipePath, size: Size, read: LineReader): Promise<Line[]> {
  const { name, path, points = [] } = entry;
  const label = labelOf(recipePath, name);
  const given: GeoLine[] = path ? await labelled(recipePath, () => read(path), label) : [{ points }];
  const lines = given.flatMap((line) => {
    const own = { ...line, place: dotted(recipePath), label: labelOf(recipePath, line.name ?? name) };
    return clipped(line.points, [0, 0, ...size]).map((part) => ({ ...own, points: part }));
  });
  if (lines.length > 0) return lines;
  const problem = path ? `no line of ${path} runs` : 'its points make no line';
  throw entryError({ label, recipePath }, `${problem} within the map, which runs from [0, 0] to ${placeText(size)}.`);
}

async function recipeOfLock(
  { recipe, path, seed }: LockRecipe,
  own: CheckedRecipe,
  { host, registry }: Session,
): Promise<CheckedRecipe> {
  if (seed !== undefined) return { ...own, seed, locks: [] };
  if (recipe !== undefined) return parseRecipe(recipe, { registry });
  if (path === undefined) throw new InputError('it has no recipe, path or seed.');
  return withFile(host.files, path, async (file) =>
    parseRecipe(await file.read(0, MAX_RECIPE_BYTES + 1), { name: path, registry }),
  );
}

function withKnownBiomes(site: SiteRecipe, index: number, names: readonly string[]): SiteRecipe {
  const biomes = site.biomes?.map((given) => {
    const name = names.find((known) => fold(known) === fold(given));
    if (name) return name;
    throw keyError(['sites', index, 'biomes'], `the table has no biome "${given}".${didYouMean(given, names)}`);
  });
  return { ...site, biomes };
}

/** A draft leaves out what must be searched for or generated apart, which is slow and may fail on its coarse ground. */
function drafted(recipe: ResolvedRecipe): ResolvedRecipe {
  return { ...recipe, sites: recipe.sites.filter(({ at }) => at), roads: [], connect: false, locks: [] };
}

export async function planLevel(
  given: ResolvedRecipe,
  window: Window,
  ground: Ground | undefined,
  biomes: readonly string[],
  session: Session,
): Promise<LevelPlan> {
  const recipe = session.draft ? drafted(given) : given;
  const size = sizeOf(window);
  const symmetry = symmetryOf(recipe.symmetry, size);
  checkSites(recipe.sites, recipe.size, symmetry?.turns.length ?? 1);
  const mobility = mobilityOf(recipe, recipe.output.walkableSlope, size);
  if (mobility.connects && recipe.sites.length === 0)
    session.warn('connect has nothing to join, since the recipe has no sites.', 'no-effect');

  const unusable = new Set<string>();
  const own = (line: Line, key: 'width' | 'grade', schema: ZodType): number | undefined => {
    if (line[key] === undefined || schema.safeParse(line[key]).success) return line[key];
    const unit = key === 'width' ? 'metres' : 'per cent';
    const what = Number.isNaN(line[key]) ? `is not a number of ${unit}` : `of ${line[key]} is out of range`;
    const message = `${line.label}: its ${key} ${what}, so this line and any like it take the recipe's ${key}.`;
    // Once for each file, which may have thousands of them.
    if (!unusable.has(line.place + key)) session.warn(message, 'file-assumed');
    unusable.add(line.place + key);
    return undefined;
  };
  const read: LineReader = (path) => readLines(path, session.host.files, size, ground);
  const roads: PlannedRoad[] = [];
  for (const [index, { path, points, ...road }] of recipe.roads.entries()) {
    const recipePath = ['roads', index];
    const named = { ...road, name: road.name ?? `road-${index + 1}`, recipePath };
    if (road.between) roads.push({ ...named, label: labelOf(recipePath, road.name) });
    for (const line of road.between ? [] : await linesOf({ name: road.name, path, points }, recipePath, size, read)) {
      const width = own(line, 'width', roadSchema.shape.width) ?? road.width;
      const grade = own(line, 'grade', roadSchema.shape.grade) ?? road.grade;
      roads.push({ ...named, name: line.name ?? named.name, label: line.label, points: line.points, width, grade });
    }
  }
  const rivers: (DrawnRiver & { meanders: number })[] = [];
  for (const [index, river] of recipe.rivers.entries()) {
    for (const line of await linesOf(river, ['rivers', index], size, read)) {
      const { label, points } = line;
      const usual = usualRiver(river, size);
      const width = own(line, 'width', riverSchema.shape.width) ?? river.width ?? usual.width;
      rivers.push({ label, points, width, meanders: river.meanders ?? usual.meanders });
    }
  }
  for (const [key, lines] of Object.entries({ roads, rivers })) {
    const length = lines.reduce((sum, { points = [] }) => sum + lengthOf(points), 0);
    if (lines.length > 4 * MAX_LINES || length > MAX_LENGTH * Math.max(...size))
      throw keyError(
        [key],
        `at most ${4 * MAX_LINES} lines can be drawn, together ${MAX_LENGTH} times as long as the map, but there are ${lines.length}, ${Math.round(length / 1000)} km long.`,
      );
  }

  const locks: PlannedLock[] = [];
  for (const [index, lock] of recipe.locks.entries()) {
    const recipePath = ['locks', index];
    const [label, box] = [dotted(recipePath), boxOfLock(lock)];
    if (!shared(box, [0, 0, ...size])) throw keyError(recipePath, 'the area lies outside the map.');
    const blend = lock.blend ?? usualLockBlend(size);
    const readRecipe = (): Promise<CheckedRecipe> => recipeOfLock(lock, recipe, session);
    for (const image of boxImages(symmetry, box))
      locks.push({ label, recipePath, box: image, blend, given: lock, readRecipe });
  }
  return {
    symmetry,
    mobility,
    sites: recipe.sites.map((site, index) => withKnownBiomes(site, index, biomes)),
    roads,
    rivers: rivers.flatMap(({ label, points, width, meanders }) =>
      imagesOf(symmetry, meandering(points, width, meanders, window)).map((image) => ({ label, points: image, width })),
    ),
    locks,
  };
}
