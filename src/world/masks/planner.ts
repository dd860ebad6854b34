import { dotted, keyError, type RecipePath } from '../../core/errors.js';
import type { Source } from '../../core/source.js';
import {
  type CompiledInput,
  type CompiledMask,
  compileMasks,
  MaskFault,
  type MaskRecipe,
  type MaskScope,
  type MaskUse,
} from '../../masks/compile.js';
import type { MaskStage } from '../../masks/names.js';
import { scopeOf, stageOf } from '../recipe/mask-check.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import type { SourceRecipe } from '../recipe/source-schema.js';

/** Compiled, with its sources open. Its JSON changes whenever it does. */
export interface PlannedMask {
  readonly compiled: CompiledMask;
  readonly stage: MaskStage;
  /** Whether even its narrow blurs are worked out once, on the simulation grid. */
  readonly blursOnGrid?: boolean;
  /** What its sources were opened for. */
  readonly world: readonly unknown[];
  /** By their keys in the recipe. */
  readonly sources: Readonly<Record<string, Source>>;
}

export type MaskOptions = Partial<Pick<MaskScope, 'terms' | 'given' | 'stage'>>;

/** With those within its blurs and distances. */
export function allInputs({ inputs }: CompiledMask): CompiledInput[] {
  return inputs.flatMap((input) => ('of' in input ? [input, ...allInputs(input.of)] : [input]));
}

/** Makes a recipe's masks ready for the places that use them. */
export class MaskPlanner {
  /** Each source that a mask has opened, by its key in the recipe. */
  readonly opened: Map<string, { readonly path: RecipePath; readonly source: Source }> = new Map();
  private readonly scope: Omit<MaskScope, 'stage'>;

  constructor(
    private readonly recipe: CheckedRecipe,
    private readonly open: (source: SourceRecipe, path: RecipePath) => Promise<Source>,
  ) {
    this.scope = scopeOf(recipe);
  }

  /** For an editor, which tries other named masks on a world that is already made. */
  withMasks(masks: CheckedRecipe['masks']): MaskPlanner {
    return new MaskPlanner({ ...this.recipe, masks }, this.open);
  }

  plan(
    recipe: MaskRecipe,
    path: RecipePath,
    options: MaskOptions & Pick<MaskUse, 'isClamped'> = {},
  ): Promise<PlannedMask> {
    return this.planAll([{ recipe, path, isClamped: options.isClamped }], options);
  }

  /** One kernel with an output for each use. By default its stage follows from the first use's key. */
  async planAll(
    uses: readonly MaskUse[],
    { terms, given, stage = stageOf(uses[0].path) }: MaskOptions = {},
  ): Promise<PlannedMask> {
    let compiled: CompiledMask;
    try {
      compiled = compileMasks(uses, { ...this.scope, terms, given, stage });
    } catch (error) {
      throw error instanceof MaskFault ? keyError(error.path, error.message) : error;
    }
    const sources: Record<string, Source> = {};
    for (const input of allInputs(compiled)) {
      if (input.kind !== 'source') continue;
      const { path, recipe } = input;
      const source = this.opened.get(dotted(path))?.source ?? (await this.open(recipe as SourceRecipe, path));
      this.opened.set(dotted(path), { path, source });
      sources[dotted(path)] = source;
    }
    return { compiled, stage, sources, world: [this.recipe.seed, this.recipe.size] };
  }
}
