import { fromArrayBuffer } from 'geotiff';
import { holds, widened } from '../../src/core/geometry.js';
import { buildWorld } from '../../src/export/build.js';
import { MemoryOutput } from '../../src/export/memory-output.js';
import { nodeHost } from '../../src/node/host.js';
import { planWorld } from '../../src/world/plan/plan.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { withSession } from '../../src/world/session.js';
import { createWorld } from '../../src/world/world.js';
import { waterFaults } from '../support/water-rules.js';
import { sameBytes } from '../support/worlds.js';

const textOf = (bytes) => new TextDecoder().decode(bytes);
const broken = (rules: Record<string, boolean>) => Object.keys(rules).filter((fault) => rules[fault]);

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
    const whole = await planWorld(parseRecipe(recipe), session);
    const plan = {
      ...whole,
      scatter: { ...whole.scatter, assets: whole.scatter.assets.map(({ entry }) => ({ entry })) },
    };
    const pass = await buildWorld(plan, output, session);
    const { files } = output;
    const {
      samples: [columns, rows],
      spacing,
    } = JSON.parse(textOf(files.get('world.json')));
    const [heights, water] = [await samplesOf(files.get('height.tif')), await samplesOf(files.get('water.tif'))];
    const written = { columns, rows, spacing, heights, water };
    return { files, written, plan, warnings, world: createWorld(plan, pass) };
  }).catch((error) => (error.name === 'InputError' ? (error.message as string) : Promise.reject(error)));
}

async function isSound(name: string, bytes: Uint8Array) {
  if (name === 'water.tif') return (await samplesOf(bytes)).every((level) => Math.abs(level) !== Infinity);
  if (name.endsWith('.tif')) return (await samplesOf(bytes)).every(Number.isFinite);
  // JSON holds a number that is not finite as null, which the report on play also gives for a walk that there is not.
  const unsound = name === 'play.json' ? /"(?!length|walk)\w+": null/ : /\b(NaN|Infinity|undefined|null)\b/;
  return !(/\.(csv|json|geojson|pgw)$/.test(name) && unsound.test(textOf(bytes)));
}

async function fileFaults(files: Map<string, Uint8Array>, again: Map<string, Uint8Array>) {
  const faults = broken({ 'the files differ between runs': files.size !== again.size });
  for (const [name, bytes] of files) {
    if (!again.has(name) || !sameBytes(bytes, again.get(name))) faults.push(`${name} differs between runs`);
    if (!(await isSound(name, bytes))) faults.push(`${name} is not finite`);
  }
  return faults;
}

function flowFaults({ files, written, plan, warnings, world }) {
  // A pond may lie between the samples of the files, so mouths are looked for on the grid that the water ran on.
  const { spacing } = plan.window;
  const simulated = world.window({ x: 0, y: 0, width: world.size[0], height: world.size[1], spacing });
  const rivers = JSON.parse(textOf(files.get('rivers.geojson')));
  // What a recipe asks for may leave a river no water to end in, or water no bank. The build must then say so.
  const warnsOf = (pattern) => warnings.some((text) => pattern.test(text));
  const isLockEdge = (x, y) =>
    plan.level.locks.some(({ box }) => holds(widened(box, 0.5), [x, y]) && !holds(widened(box, -0.5), [x, y]));
  // Both grids round the size to whole cells, so the edge of the finer may lie within the last cell of the other.
  const isMapEdge = (x, y) => Math.min(x, y, world.size[0] - x, world.size[1] - y) <= written.spacing;
  const mayEnd = (x, y, end) =>
    warnsOf(/clips it|fills the water/) || (end === 'edge' && isMapEdge(x, y)) || (end === 'lock' && isLockEdge(x, y));
  const faults = { ...waterFaults(written, { features: [] }), ...waterFaults(simulated, rivers, mayEnd) };
  return Object.keys(faults).filter((fault) => !(fault === 'water hangs' && warnsOf(/where water may hang/)));
}

function groundFaults({ written: { columns, rows, spacing, heights, water }, world }) {
  const [low, high] = world.heightRange.map(Math.fround);
  const [x, y] = [columns >> 1, rows >> 1].map((cells) => cells * spacing);
  const part = world.window({ x, y, width: world.size[0] - x, height: world.size[1] - y });
  const inFile = (i) => Math.floor(i / part.columns) * columns + (columns >> 1) + (i % part.columns);
  const paintAt = (i) => Object.values(part.layers).reduce((sum, layer) => sum + layer[i], 0);
  return broken({
    'ground lies beyond heightRange': heights.some((height) => height < low || height > high),
    'paint does not sum to 255': part.heights.some((_, i) => paintAt(i) !== 255),
    'a window differs from the files': part.heights.some(
      (height, i) => height !== heights[inFile(i)] || !Object.is(part.water[i], water[inFile(i)]),
    ),
  });
}

function placementFaults({ files, plan, world }) {
  const lines = textOf(files.get('instances.csv')).trim().split('\n').slice(1);
  const places = lines.map((line) => line.split(',').slice(1, 3).map(Number));
  return broken({
    'the budget is passed': places.length > plan.recipe.scatter.budget,
    'an instance is off the map': places.some((place) =>
      place.some((metres, axis) => metres < 0 || metres > world.size[axis] + 0.01),
    ),
  });
}

/** Builds a recipe, and names each rule that its files break. Given `threads`, it builds again on that many. */
export async function faultsOf(
  recipe,
  folder: string,
  threads?: number,
): Promise<{ faults: string[]; refusal?: string }> {
  const first = await built(recipe, folder, 1);
  const second = threads ? await built(recipe, folder, threads) : first;
  if (typeof first === 'string' || typeof second === 'string') {
    const refusal = String(first);
    return {
      faults: broken({ 'an unsound refusal': first !== second || /NaN|undefined|Infinity/.test(refusal) }),
      refusal,
    };
  }
  const inFiles = await fileFaults(first.files, second.files);
  return { faults: [...inFiles, ...flowFaults(first), ...groundFaults(first), ...placementFaults(first)] };
}
