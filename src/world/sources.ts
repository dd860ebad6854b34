import * as z from 'zod';
import { labelledError } from '../core/errors.js';
import type { Host } from '../core/host.js';
import type { Source, SourceContext } from '../core/source.js';
import { cultureGround, cultureSourceOptions } from '../culture/source.js';
import { type Ground, type GroundOptions, groundOptions, loadGround } from '../formats/ground.js';
import { layerOptions, maskOptions } from '../landform/base.js';
import { fileSource } from '../landform/file-source.js';
import { noiseOptions } from '../landform/noise-options.js';
import { openNoise } from '../landform/noise-source.js';
import { flatOptions, openFlat, openPatch, patchOptions } from '../landform/shape-sources.js';
import { learnedOptions, openLearned } from '../learn/source.js';
import { SourceMemory } from './source-memory.js';

const seed = z
  .number()
  .int()
  .min(0)
  .max(0xffffffff)
  .describe("Default: from the recipe's seed and this source's place in it.")
  .optional();

function kind<Name extends string, Options extends z.ZodRawShape>(
  name: Name,
  description: string,
  options: Options,
): { type: z.ZodLiteral<Name>; seed: typeof seed } & Options {
  return { type: z.literal(name).describe(description), seed, ...options };
}

const noise = kind('noise', 'Fractal noise, shaped as an island or a coast if asked.', noiseOptions);
const file = kind('file', 'An elevation file or a heightmap.', groundOptions);
const learned = kind('learned', 'Endless ground from a model trained on real land.', learnedOptions);
const culture = kind('culture', 'What grows in a Petri dish, from its scans or photos.', cultureSourceOptions);
const flat = kind('flat', 'One height everywhere.', flatOptions);
const patch = kind('patch', 'A smooth disc, or a band along a line.', patchOptions);

export const sourceSchema = z.discriminatedUnion('type', [
  z.strictObject(noise),
  z.strictObject(file),
  z.strictObject(learned),
  z.strictObject(culture),
  z.strictObject(flat),
  z.strictObject(patch),
]);
export type SourceRecipe = z.output<typeof sourceSchema>;

/** Any source, with further keys beside its own. */
function sourceWith<Extra extends z.ZodRawShape>(
  extra: Extra,
): z.ZodType<SourceRecipe & z.output<z.ZodObject<Extra>>, z.input<typeof sourceSchema> & z.input<z.ZodObject<Extra>>> {
  return z.discriminatedUnion('type', sourceSchema.options.map((option) => option.extend(extra)) as never) as never;
}

export const maskSchema = sourceWith(maskOptions);
export const layerSchema = sourceWith({
  ...layerOptions,
  mask: maskSchema.describe('Where the layer applies.').optional(),
});

/** What a source's default seed comes from, and what messages call it. */
export function placeOf(path: readonly (string | number)[]): string {
  return path.reduce<string>((place, step) => {
    if (typeof step === 'number') return step === 0 ? place : `${place}[${step}]`;
    return place ? `${place}.${step}` : step;
  }, '');
}

/** Opens a recipe's sources, reading each file once. */
export class Sources {
  readonly credits: Set<string> = new Set();

  constructor(
    private readonly host: Host,
    private readonly memory: SourceMemory = new SourceMemory(),
  ) {
    memory.turn();
  }

  ground(options: GroundOptions): Promise<Ground> {
    const identity = Object.keys(groundOptions).map((name) => options[name as keyof GroundOptions]);
    return this.memory.recall(identity, () => loadGround(options, this.host));
  }

  /** `place` is the source's key in the recipe, for messages. */
  async open(recipe: SourceRecipe, place: string, context: SourceContext): Promise<Source> {
    const { seed, size, seaLevel, role, draft } = context;
    try {
      const { source, warnings } = await this.memory.recall({ recipe, seed, size, seaLevel, role, draft }, async () => {
        const said: string[] = [];
        const warn = (message: string): void => void said.push(message);
        return { source: await this.openKind(recipe, { ...context, seed: recipe.seed ?? seed, warn }), warnings: said };
      });
      for (const warning of warnings) context.warn(warning);
      for (const credit of source.credits ?? []) this.credits.add(credit);
      return source;
    } catch (error) {
      throw labelledError(place, error);
    }
  }

  private async openKind(recipe: SourceRecipe, context: SourceContext): Promise<Source> {
    switch (recipe.type) {
      case 'noise':
        return openNoise(recipe, context);
      case 'learned':
        return openLearned(recipe, context);
      case 'culture':
        return fileSource(await cultureGround(recipe, context), context);
      case 'flat':
        return openFlat(recipe);
      case 'patch':
        return openPatch(recipe, context);
      case 'file': {
        const ground = await this.ground(recipe);
        // A mask needs no scale, so the hint to give a picture one would only mislead.
        for (const warning of ground.warnings)
          if (context.role !== 'mask' || !warning.includes('heightRange')) context.warn(warning);
        return fileSource(ground, context);
      }
    }
  }
}
