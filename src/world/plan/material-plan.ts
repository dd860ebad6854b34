import { labelled } from '../../core/errors.js';
import { blaming, withFile } from '../../core/files.js';
import type { Host } from '../../core/host.js';
import { mapPictureOf } from '../../materials/map-picture.js';
import { MAP_KINDS, type MapPicture, type Material, type MaterialMaps } from '../../materials/material.js';
import { meanColour } from '../../materials/mean-colour.js';
import { type MaterialEdit, materialNames, materialOf } from '../recipe/material-schema.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import type { Session } from '../session.js';

async function readMap(path: string, flipsGreen: boolean, host: Host): Promise<MapPicture> {
  const { readHeader } = await import('../../culture/pictures/header.js');
  const { decodePicture } = await import('../../culture/pictures/decode.js');
  return withFile(host.files, path, (file) =>
    blaming(path, async () => mapPictureOf(await decodePicture(file, await readHeader(file), host), flipsGreen)),
  );
}

async function planMaterial(name: string, edit: MaterialEdit | undefined, session: Session): Promise<Material> {
  if (!edit?.maps) return materialOf(name, edit);
  const pictures: Record<string, MapPicture> = {};
  for (const kind of MAP_KINDS) {
    const [path, flipsGreen] = [edit.maps[kind], kind === 'normal' && edit.maps.green === 'down'];
    if (path === undefined) continue;
    session.signal?.throwIfAborted();
    const read = (): Promise<MapPicture> => readMap(path, flipsGreen, session.host);
    pictures[kind] = await labelled(
      ['materials', name, 'maps', kind],
      () => session.memory?.recall(['map', path, flipsGreen], read) ?? read(),
    );
  }
  const maps: MaterialMaps = { ...pictures, albedo: pictures.albedo };
  return { ...materialOf(name, edit, meanColour(maps.albedo.pixels, 4)), maps };
}

export async function planMaterials({ materials }: CheckedRecipe, session: Session): Promise<Material[]> {
  const planned: Material[] = [];
  for (const name of materialNames(materials)) planned.push(await planMaterial(name, materials[name], session));
  return planned;
}
