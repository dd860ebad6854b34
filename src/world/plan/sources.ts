import { dotted, InputError, labelledError, type RecipePath } from '../../core/errors.js';
import { withFile } from '../../core/files.js';
import { fingerprintOfBytes } from '../../core/fingerprint.js';
import type { Host } from '../../core/host.js';
import type { Source, SourceContext } from '../../core/source.js';
import { type Warning, warningInto } from '../../core/warnings.js';
import type { Ground, GroundOptions } from '../../formats/ground.js';
import { type OpenContext, operatorNamed, type Registry } from '../../graph/registry.js';
import { gridSource, groundOf } from '../../terrain/file-source.js';
import type { SourceRecipe } from '../recipe/source-schema.js';
import { SourceMemory } from './source-memory.js';

/** What a source's default seed comes from, and what messages call it. */
export function keyOfSource(path: RecipePath): string {
  return dotted(path[0] === 'base' && path[1] === 0 ? path.toSpliced(1, 1) : path);
}

/** The source's `path` where its file is at fault, and else the source itself. */
export function keyAtFault(recipe: SourceRecipe, path: RecipePath, error: unknown): RecipePath {
  const isOfFile = error instanceof InputError && (error.file !== undefined || error.code === 'missing-file');
  return isOfFile && 'path' in recipe ? [...path, 'path'] : path;
}

/** Opens a recipe's sources, reading each file once. */
export class Sources {
  readonly credits: Set<string> = new Set();
  private readonly recall: OpenContext['recall'] = (identity, make) => this.memory.recall(identity, make);

  constructor(
    private readonly host: Host,
    private readonly registry: Registry,
    private readonly memory: SourceMemory = new SourceMemory(),
  ) {
    memory.turn();
  }

  ground(options: GroundOptions): Promise<Ground> {
    return groundOf(options, { host: this.host, recall: this.recall });
  }

  /** `path` is the source's key in the recipe, for errors. */
  async open(recipe: SourceRecipe, path: RecipePath, context: SourceContext): Promise<Source> {
    const { seed, size, seaLevel, role, draft } = context;
    try {
      const { source, warnings } = await this.memory.recall({ recipe, seed, size, seaLevel, role, draft }, async () => {
        const said: Warning[] = [];
        const warn = warningInto(said);
        return { source: await this.openKind(recipe, { ...context, seed: recipe.seed ?? seed, warn }), warnings: said };
      });
      for (const { message, code } of warnings) context.warn(message, code);
      for (const credit of source.credits ?? []) this.credits.add(credit);
      return source;
    } catch (error) {
      throw labelledError(keyAtFault(recipe, path, error), error, keyOfSource(path));
    }
  }

  private async openKind(recipe: SourceRecipe, context: SourceContext): Promise<Source> {
    const operator = operatorNamed(this.registry.sources, recipe.type);
    const digests = operator.plugin ? [operator.plugin.digest] : [];
    const source = await operator.open(recipe, {
      ...context,
      recall: this.recall,
      fromGrid: (ground) => gridSource(ground, context),
      readFile: async (path) => {
        const bytes = await withFile(this.host.files, path, (file) => file.read(0, file.length));
        digests.push(fingerprintOfBytes(bytes));
        return bytes;
      },
    });
    return digests.length > 0 ? { ...source, fingerprint: [source.fingerprint, ...digests].join() } : source;
  }
}
