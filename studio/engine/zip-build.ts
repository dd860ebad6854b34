import type { GenerateOptions } from 'verdure';
import { buildWorld, planWorld, sharePlugins, withSession, writeOutput } from 'verdure/internal';
import { registry } from '../plugins.js';
import { asFolder } from '../state/files/named-paths.js';
import type { Version } from '../state/version.js';
import type { FileSet } from './file-set.js';
import { SourceFiles } from './source-files.js';
import { LARGEST_ZIP, ZipOutput } from './zip-output.js';

export interface Order {
  readonly recipe: Version;
  readonly targets: readonly string[];
}

export interface Zipped {
  readonly zip: Blob;
  readonly warnings: readonly string[];
}

/** The files of `verdure build`, and a folder of what they were made from. */
export async function buildZip({ recipe, targets }: Order, files: FileSet, options: GenerateOptions): Promise<Zipped> {
  const [output, sources, warnings] = [new ZipOutput(), new SourceFiles(files), [] as string[]];
  await withSession(
    sources.host,
    { ...options, registry, locks: { owner: files.recipeName }, onWarning: (message) => warnings.push(message) },
    async (session) => {
      await sharePlugins(session.pool, registry);
      await buildWorld(await planWorld(recipe.checked, session), output, session, targets);
    },
  );
  for (const [path, blob] of Object.entries(asFolder(recipe, await sources.blobs(recipe.checked, LARGEST_ZIP))))
    await writeOutput(output, `source/${path}`, new Uint8Array(await blob.arrayBuffer()));
  return { zip: await output.finish(options.signal), warnings };
}
