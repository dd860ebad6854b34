import { portableCodecs } from '../../src/core/portable-codecs.js';
import { growPlant } from '../../src/plants/model.js';

/** A checksum of each array of a plant. */
export function fingerprint(name: string) {
  const { geometry, materials } = growPlant(name, { seed: 5, age: 0.9, season: 'autumn', lod: 1 });
  const { groups: _, ...arrays } = geometry;
  const all = [
    ...Object.values(arrays),
    ...materials.flatMap(({ texture, maps }) => [texture, ...Object.values(maps ?? {})].map(({ pixels }) => pixels)),
  ];
  return all.map(({ buffer }) => portableCodecs.crc32(new Uint8Array(buffer)));
}
