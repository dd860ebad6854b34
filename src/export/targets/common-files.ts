// The files that every target holds beside its ground, and the parts of import.json that list them.
import { texts } from '../../core/generated/engine-files.js';
import { VERSION } from '../../core/generated/release.js';
import { findName } from '../../scatter/catalogue.js';
import { featuresOf } from '../features.js';
import { writeOutput } from '../output.js';
import type { EngineAxes } from './engine-axes.js';
import type { ExportContext } from './export-context.js';
import { createDocument, encodeGlb } from './glb.js';
import { safeNames } from './grouping.js';
import { type LayerStyle, writeLayerFiles } from './layer-files.js';
import { addHorizon, addWater, type TargetWater } from './water-mesh.js';

const IMPORT_VERSION = 1;
/** The height in metres that a mere name is taken to have, for the distances at which it is drawn. */
const UNKNOWN_HEIGHT = 10;

export function toThousandths(value: number): number {
  return Math.round(1000 * value) / 1000;
}

async function writePlants({ output, sharedAssets, plan, target }: ExportContext): Promise<object[]> {
  const { plantFiles } = await sharedAssets.assets();
  const entries = [];
  for (const [index, { id, name, class: kind, count, cover }] of sharedAssets.flora.plants.entries()) {
    const own = Object.entries(plan.recipe.targets.assets).find(([given]) => findName(given, [name]))?.[1];
    const seasons = [];
    for (const [turn, { glb, variants }] of plantFiles[index].entries()) {
      const file = `plants/${id}_${sharedAssets.seasons[turn]}.glb`;
      await writeOutput(output, file, glb);
      seasons.push({ season: sharedAssets.seasons[turn], file, variants: variants.map((levels) => ({ levels })) });
    }
    if (cover) await writeOutput(output, `cover/${id}.png`, cover.png);
    entries.push({
      id,
      name,
      class: kind,
      height: Math.max(...plantFiles[index].map(({ height }) => height), 0) || UNKNOWN_HEIGHT,
      engineAsset: own?.[target] ?? '',
      instances: count,
      cover: cover ? `cover/${id}.png` : '',
      perHectare: cover?.peak ?? 0,
      seasons,
    });
  }
  return entries;
}

function describeFeatures({ terrain }: ExportContext, { place, unitsPerMetre }: EngineAxes): string {
  const { markers, splines } = featuresOf(terrain);
  return JSON.stringify({
    markers: markers.map(({ name, kind, x, y, z, radius }) => ({
      name,
      kind,
      position: place(x, y, z).map(toThousandths),
      radius: radius * unitsPerMetre,
    })),
    splines: splines.map(({ name, kind, points }) => ({
      name,
      kind,
      points: points.flatMap(([x, y, z, width]) => [...place(x, y, z), width * unitsPerMetre].map(toThousandths)),
    })),
  });
}

/** Copies the target's scripts, and fills its README with `figures`, none of which may be a user's text. */
async function writeEngineFiles(
  { output, target, tiler }: ExportContext,
  figures: Record<string, string | number>,
): Promise<void> {
  const fill = (text: string): string =>
    text.replace(/\{\{(\w+)\}\}/g, (_, key: string) => {
      if (!(key in figures)) throw new Error(`The ${target} README wants "${key}".`);
      return String(figures[key]);
    });
  // A tiled build's own files come later, and so replace those of the same name.
  const files = (tiler ? [`${target}/`, `${target}-tiled/`] : [`${target}/`]).flatMap((folder) =>
    Object.keys(texts).flatMap((path) =>
      path.startsWith(folder) ? [[path.slice(folder.length), texts[path]] as const] : [],
    ),
  );
  for (const [name, text] of new Map(files)) await writeOutput(output, name, name.endsWith('.md') ? fill(text) : text);
}

/** Writes all that targets have in common. `own` heads import.json, and `figures` fill the README. */
export async function writeCommonFiles(
  exportContext: ExportContext,
  frame: EngineAxes,
  water: TargetWater,
  own: object,
  figures: Record<string, string | number>,
  style: LayerStyle = {},
): Promise<void> {
  const { output, plan, terrain, size, sharedAssets, target } = exportContext;
  const document = createDocument();
  const nodes = [...addWater(document, water, sharedAssets.waterLook), ...addHorizon(document, sharedAssets.waterLook)];
  if (nodes.length > 0) await writeOutput(output, 'water.glb', await encodeGlb(document, nodes));
  await writeOutput(output, 'features.json', describeFeatures(exportContext, frame));
  const [name] = safeNames([plan.recipe.targets.name]);
  const manifest = {
    version: IMPORT_VERSION,
    generator: `verdure ${VERSION}`,
    target,
    name,
    frame: frame.description,
    extent: size,
    seaLevel: terrain.seaLevel,
    heightRange: terrain.heightRange,
    // Those that hold the ground and the instances: one for each tile of a tiled build.
    folders: [''],
    ...own,
    layers: await writeLayerFiles(exportContext, style),
    water: { file: nodes.length > 0 ? 'water.glb' : '', position: frame.place(0, 0, 0) },
    plants: await writePlants(exportContext),
    credits: plan.credits,
  };
  await writeOutput(output, 'import.json', `${JSON.stringify(manifest, null, 1)}\n`);
  const [low, high] = terrain.heightRange;
  await writeEngineFiles(exportContext, {
    name,
    extent: size.map(toThousandths).join(' × '),
    low,
    high,
    seaLevel: terrain.seaLevel,
    instances: sharedAssets.flora.plants.reduce((sum, { count }) => sum + count, 0),
    tiled: exportContext.tiler ? '**This build is in tiles.** `TILES.md` says what that changes.\n\n' : '',
    seasons: sharedAssets.seasons.join(', '),
    ...figures,
  });
}
