import { buildWorld } from '../../src/export/build.js';
import { writeOutput } from '../../src/export/output.js';
import { planWorld } from '../../src/world/plan.js';
import type { CheckedRecipe } from '../../src/world/recipe.js';
import { type GenerateOptions, withSession } from '../../src/world/session.js';
import type { Target } from '../../src/world/targets-schema.js';
import { type FileSet, studioHost } from './host.js';
import { ZipOutput } from './zip-output.js';

export interface Order {
  readonly recipe: CheckedRecipe;
  readonly targets: readonly Target[];
  /** The recipe's text and its dropped files, by path, so that the zip can be built again. */
  readonly sources: Readonly<Record<string, Blob>>;
}

export interface Zipped {
  readonly zip: Blob;
  readonly warnings: readonly string[];
}

/** The files of `verdure build`, and a folder of what they were made from. */
export async function buildZip(
  { recipe, targets, sources }: Order,
  files: FileSet,
  options: GenerateOptions,
): Promise<Zipped> {
  const [output, warnings] = [new ZipOutput(), [] as string[]];
  await withSession(
    studioHost(files),
    { ...options, onWarning: (message) => warnings.push(message) },
    async (session) => buildWorld(await planWorld(recipe, session), output, session, targets),
  );
  for (const [path, blob] of Object.entries(sources))
    await writeOutput(output, `source/${path}`, new Uint8Array(await blob.arrayBuffer()));
  return { zip: await output.finish(options.signal), warnings };
}
