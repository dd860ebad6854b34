import { fromArrayBuffer } from 'geotiff';
import { buildWorld } from '../../src/export/build.js';
import { MemoryOutput } from '../../src/export/memory-output.js';
import { nodeHost } from '../../src/node/host.js';
import { planWorld } from '../../src/world/plan.js';
import { parseRecipe } from '../../src/world/recipe-text.js';
import { withSession } from '../../src/world/session.js';
import { createWorld } from '../../src/world/world.js';
import { waterFaults } from '../support/water-rules.js';
import { sameBytes } from '../support/worlds.js';

const textOf = (bytes) => new TextDecoder().decode(bytes);

async function samplesOf(tiff: Uint8Array) {
  const image = await (await fromArrayBuffer(tiff.slice().buffer)).getImage();
  return (await image.readRasters())[0] as Float32Array;
}

/** A whole build in memory, or the message that refused it. Meshes are slow to grow, and depend on no world. */
function built(recipe, folder: string, threads: number) {
  const warnings: string[] = [];
  const onWarning = (message) => warnings.push(message);
  return withSession(nodeHost(folder), { threads, cache: false, onWarning }, async (session) => {
    const output = new MemoryOutput();
    const planned = await planWorld(parseRecipe(recipe), session);
    const plan = {
      ...planned,
      scatter: { ...planned.scatter, assets: planned.scatter.assets.map(({ entry }) => ({ entry })) },
    };
    const world = createWorld(plan, await buildWorld(plan, output, session));
    return { files: output.files, grid: plan.window, world, isClipped: warnings.some((text) => /clips it/.test(text)) };
  }).catch((error) => (error.name === 'InputError' ? (error.message as string) : Promise.reject(error)));
}

/** Builds a recipe, and names each rule that its files break. Given `threads`, it builds again on that many. */
export async function faultsOf(
  recipe,
  folder: string,
  threads?: number,
): Promise<{ faults: string[]; refusal?: string }> {
  const first = await built(recipe, folder, 1);
  const second = threads ? await built(recipe, folder, threads) : first;
  if (typeof first === 'string' || typeof second === 'string')
    return {
      faults: first === second && !/NaN|undefined|Infinity/.test(String(first)) ? [] : ['an unsound refusal'],
      refusal: String(first),
    };
  const { files, world, grid, isClipped } = first;
  let faults: string[] = [];
  for (const name of new Set([...files.keys(), ...second.files.keys()])) {
    const [bytes, again] = [files.get(name), second.files.get(name)];
    if (!bytes || !again || !sameBytes(bytes, again)) faults.push(`${name} differs between runs`);
    // JSON holds a number that is not finite as null.
    const unsound = name === 'play.json' ? /"(?!length|walk)\w+": null/ : /\b(NaN|Infinity|undefined|null)\b/;
    if (/\.(csv|json|geojson|pgw)$/.test(name) && unsound.test(textOf(bytes))) faults.push(`${name} is not finite`);
    if (/\.tif$/.test(name) && name !== 'water.tif' && !(await samplesOf(bytes)).every(Number.isFinite))
      faults.push(`${name} is not finite`);
  }

  const [heights, water] = [await samplesOf(files.get('height.tif')), await samplesOf(files.get('water.tif'))];
  const {
    samples: [columns, rows],
    spacing,
    size,
    heightRange,
  } = JSON.parse(textOf(files.get('world.json')));
  const rivers = JSON.parse(textOf(files.get('rivers.geojson')));
  // A pond may lie between the samples of the files, so mouths are looked for on the grid that the water ran on.
  const simulated = world.window({ x: 0, y: 0, width: size[0], height: size[1], spacing: grid.spacing });
  faults.push(
    ...Object.keys({
      ...waterFaults({ columns, rows, spacing, heights, water }, { features: [] }),
      ...waterFaults(simulated, rivers),
    }),
  );
  // Ground that is clipped takes its water along, and the build warns of it.
  if (isClipped) faults = faults.filter((fault) => fault !== 'a river ends nowhere');
  if (water.some((level) => Math.abs(level) === Infinity)) faults.push('water.tif is not finite');
  if (heights.some((height) => height < Math.fround(heightRange[0]) || height > Math.fround(heightRange[1])))
    faults.push('ground lies beyond heightRange');

  const { layers } = world.window({ x: 0, y: 0, width: size[0], height: size[1] });
  if (!heights.every((_, i) => Object.values(layers).reduce((sum, layer) => sum + layer[i], 0) === 255))
    faults.push('paint does not sum to 255');
  const [west, south] = [columns >> 1, rows >> 1];
  const part = world.window({
    x: west * spacing,
    y: south * spacing,
    width: size[0] - west * spacing,
    height: size[1] - south * spacing,
  });
  const inFile = (values) =>
    part.heights.map((_, i) => values[Math.floor(i / part.columns) * columns + west + (i % part.columns)]);
  if (
    !sameBytes(part.heights, inFile(heights)) ||
    !part.water.every((level, i) =>
      Object.is(level, water[Math.floor(i / part.columns) * columns + west + (i % part.columns)]),
    )
  )
    faults.push('a window differs from the files');

  const places = textOf(files.get('instances.csv') ?? new Uint8Array())
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').slice(1, 3).map(Number));
  if (places.length > recipe.scatter?.budget) faults.push('the budget is passed');
  if (places.some((place) => place.some((metres, axis) => metres < 0 || metres > size[axis] + 0.01)))
    faults.push('an instance is off the map');
  return { faults };
}
