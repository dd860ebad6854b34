import { VERSION } from '../core/generated/release.js';
import { isMapping } from '../core/plain-data.js';
import { sizeOf, type Window } from '../core/window.js';
import type { Registry } from '../graph/registry.js';
import { layerFiles, namesOf } from '../materials/paint-layers.js';
import { SOIL_TYPES } from '../terrain/soil.js';
import type { Plan } from '../world/plan/plan.js';
import { lockedRecipe } from '../world/recipe/named-files.js';
import type { WorldPass } from '../world/terrain.js';
import { biomeList } from '../world/world.js';

const WORLD_JSON_VERSION = 1;

/** A build is shared, so it says nothing of the machine that made it. */
function withoutFolders(registry: Registry, key: string, value: unknown): unknown {
  if (key === 'recipe' && typeof value === 'string')
    return JSON.stringify(lockedRecipe(value, registry), withoutFolders.bind(null, registry));
  if (key === 'maps' && isMapping(value) && typeof value.albedo === 'string')
    return Object.fromEntries(
      Object.entries(value).map(([kind, path]) => [kind, withoutFolders(registry, 'path', path)]),
    );
  if (key !== 'path' && key !== 'file' && key !== 'model' && key !== 'species') return value;
  const shorten = (path: unknown): unknown =>
    typeof path === 'string' && /^([A-Za-z]:)?[\\/]/.test(path) ? path.split(/[\\/]/).findLast(Boolean) : path;
  return Array.isArray(value) ? value.map(shorten) : shorten(value);
}

export function describeWorld(
  plan: Plan,
  { terrain }: WorldPass,
  window: Window,
  scatter: object,
  tile?: number,
): string {
  const plugins = plan.registry.plugins.map(({ name, digest }) => ({ name, digest }));
  const description = {
    version: WORLD_JSON_VERSION,
    generator: `verdure ${VERSION}`,
    plugins: plugins.length > 0 ? plugins : undefined,
    size: sizeOf(window),
    samples: [window.columns, window.rows],
    spacing: window.spacing,
    tiles: tile && { cells: tile, count: [window.columns, window.rows].map((side) => Math.ceil((side - 1) / tile)) },
    seaLevel: terrain.seaLevel,
    heightRange: terrain.heightRange,
    biomes: biomeList(plan),
    layers: namesOf(terrain.materials),
    materials: terrain.materials.map(({ name, colour, roughness, tileSize }, index) => ({
      file: layerFiles(terrain.materials)[index],
      name,
      colour,
      roughness,
      tileSize,
    })),
    splats: terrain.splats.length > 0 ? terrain.splats : undefined,
    soilTypes: plan.recipe.output.masks.includes('soil-type') ? SOIL_TYPES : undefined,
    scatter,
    place: plan.ground?.place,
    recipe: plan.recipe,
    credits: plan.credits,
  };
  return `${JSON.stringify(description, withoutFolders.bind(null, plan.registry), 2)}\n`;
}
