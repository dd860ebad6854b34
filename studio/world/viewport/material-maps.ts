import type { Material } from 'verdure';
import type { Shown } from '../../state/generation.js';

/** The maps in use, by their paths and the files' revision. */
let held = new Map<string, Material['maps']>();

/** A world's materials with the user's maps, which cross from the worker once and not with every draft. */
export async function materialsOf({ engine, id, revision, materials, resolved }: Shown): Promise<Material[]> {
  const [next, whole] = [new Map<string, Material['maps']>(), [] as Material[]];
  for (const material of materials) {
    const paths = resolved.materials[material.name]?.maps;
    const key = JSON.stringify([revision, paths]);
    const maps =
      paths && (held.get(key) ?? (await engine.call(async (remote) => remote.materialMaps(id, material.name))));
    next.set(key, maps);
    whole.push(maps ? { ...material, maps } : material);
  }
  held = next;
  return whole;
}
