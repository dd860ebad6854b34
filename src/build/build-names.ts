// What a build will write, as far as that is known before the work, so that a file in the way is refused at once.
// Any other name is checked when its turn comes.
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { windowOver } from '../core/window.js';
import type { BuildFolder } from '../disk/build-folder.js';
import { paintFiles } from '../export/paint-files.js';
import { tilesOf } from '../export/tiling.js';
import type { Plan } from '../world/plan/plan.js';
import { splatsOf } from '../world/recipe/material-names.js';

const IN_EVERY_BUILD = ['world.json', 'map.png', 'map.pgw', 'temperature.tif', 'precipitation.tif', 'rivers.geojson'];

export interface BuildLayout {
  readonly tile?: number;
  readonly targets: readonly string[];
  readonly hasView: boolean;
}

/** Those tiles of these files whose names are taken. A vast build has a million names, so the folders are listed. */
async function takenTiles(folder: string, files: readonly string[], tiles: ReadonlySet<string>): Promise<string[]> {
  const lists = files.map(async (file) => {
    const { dir, name, ext } = posix.parse(file);
    const present = await readdir(join(folder, dir, name)).catch((): string[] => []);
    return present
      .filter((own) => own.endsWith(ext) && tiles.has(posix.basename(own, ext)))
      .map((own) => posix.join(dir, name, own));
  });
  return (await Promise.all(lists)).flat();
}

export async function foreseenNames(
  { recipe, materials, paint, outputMasks }: Plan,
  { tile, targets, hasView }: BuildLayout,
  { folder, earlier }: Pick<BuildFolder, 'folder' | 'earlier'>,
): Promise<string[]> {
  const pictures = [
    'biome',
    ...paintFiles({ materials, splats: splatsOf(recipe), albedoMask: paint.albedoMask }).map(({ name }) => name),
    ...outputMasks.map(({ file }) => `masks/${file}`),
  ];
  const fullSize = [
    'height.tif',
    'water.tif',
    'instances.csv',
    ...['height', ...pictures].map((name) => `${name}.png`),
  ];
  const tiles = tile && tilesOf(windowOver(recipe.size, recipe.resolution), tile).map(({ name }) => name);
  const rasters = tiles
    ? [
        ...(await takenTiles(folder, fullSize, new Set(tiles))),
        ...['height', 'height16', 'water', ...pictures].map((name) => `${name}.vrt`),
      ]
    : [...fullSize, ...['height', ...pictures].map((name) => `${name}.pgw`)];
  // The names in these folders depend on what grows, so the last build's stand for them.
  const refilled: string[] = [...targets, ...(recipe.scatter.enabled ? ['meshes', 'density'] : [])];
  return [
    ...new Set([
      ...IN_EVERY_BUILD,
      ...rasters,
      ...(hasView ? ['view.png'] : []),
      ...targets.map((target) => `${target}/README.md`),
      ...earlier.filter((name) => refilled.includes(name.split('/')[0])),
    ]),
  ];
}
