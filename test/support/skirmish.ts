import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromArrayBuffer } from 'geotiff';
import { buildableAreas, joinsAll, steepestShare } from './play-rules.js';
import { waterFaults } from './water-rules.js';

export const jsonIn = (folder: string, name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

export async function tiffIn(folder: string, name: string) {
  const image = await (await fromArrayBuffer(Uint8Array.from(readFileSync(join(folder, name))).buffer)).getImage();
  return (await image.readRasters())[0] as Float32Array;
}

/** What a build's own files say: whether a dry way 12 m wide joins the starts, how their buildable areas differ, the steepest road as a share of its grade, and any faults in the water. */
export async function judgeSkirmish(folder: string) {
  const { samples, spacing } = jsonIn(folder, 'world.json');
  const [heights, water] = [await tiffIn(folder, 'height.tif'), await tiffIn(folder, 'water.tif')];
  const ground = { columns: samples[0], rows: samples[1], spacing, heights, water };
  const sites = jsonIn(folder, 'sites.geojson').features.map(
    ({
      geometry: {
        coordinates: [x, y],
      },
    }) => ({ x, y }),
  );
  const roads = jsonIn(folder, 'roads.geojson').features.map(({ properties, geometry }) => ({
    ...properties,
    points: geometry.coordinates,
  }));
  const areas = buildableAreas(ground, sites, 8, 360);
  return {
    joined: sites.length === 4 && joinsAll(ground, sites, { degrees: 25, width: 12 }),
    spread: Math.max(...areas) / Math.min(...areas) - 1,
    grade: steepestShare(ground, roads),
    water: waterFaults(ground, jsonIn(folder, 'rivers.geojson')),
  };
}
