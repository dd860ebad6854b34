import { didYouMean, InputError } from '../core/errors.js';
import { type Keys, refuseUnknown } from '../core/options.js';
import type { Size } from '../core/window.js';
import { type Budget, spendBudget } from '../scatter/budget.js';
import type { Instances } from '../scatter/instances.js';
import type { Placer } from '../scatter/placer.js';
import { ofLocalRock, type Variant, variantsOf } from '../scatter/variants.js';
import type { Pyramid } from '../terrain/pyramid.js';
import type { Area } from './area.js';
import type { Plan } from './plan/plan.js';
import type { Terrain } from './terrain.js';
import { placerOf, seatAll } from './window/placement.js';

/** Something that a world places. */
export interface Asset {
  readonly name: string;
  readonly class: string;
  /** Whether its class is too dense to keep as instances, as grass is. */
  readonly groundCover: boolean;
  /** The recipe's key for it: a plant or rock, a GLB file, or only a name that the engine resolves. */
  readonly kind: 'species' | 'model' | 'external';
  /** Radii in metres at scale 1: of its base, and of its shade. */
  readonly footprint: number;
  readonly crown: number;
  /** For a species: its individuals, which `Instances.variant` picks from. */
  readonly variants: readonly Variant[];
  /** For a model: its GLB file. */
  readonly model?: Uint8Array;
}

/** Which instances `World.instances` gives. */
export interface InstanceOptions {
  /** Default: all. */
  readonly classes?: readonly string[];
  /** Ignores the recipe's budget. */
  readonly full?: boolean;
}

const INSTANCE_KEYS: Keys<InstanceOptions> = { classes: true, full: true };

export function assetOf({ scatter, recipe, materials }: Plan, index: number): Asset {
  const { entry, plant: given, model } = scatter.assets[index];
  const rock = materials.find(({ name }) => name === 'rock');
  const plant = rock && typeof given === 'string' ? ofLocalRock(given, rock) : given;
  const rules = scatter.rules.assets[index];
  const { footprint, crown, class: kind } = rules;
  return {
    name: entry.name,
    class: entry.class,
    groundCover: scatter.rules.classes[kind].groundCover,
    kind: plant ? 'species' : model ? 'model' : 'external',
    footprint,
    crown,
    variants: plant ? variantsOf(plant, rules, entry.drift ?? 0, recipe.seed) : [],
    ...(model && { model }),
  };
}

/** A world's instances for any area. Nothing is worked out until it is asked for. */
export class Population {
  private placer?: Placer;
  private budget?: Budget;

  constructor(
    private readonly plan: Plan,
    private readonly terrain: Terrain,
    private readonly pyramid: Pyramid,
  ) {}

  /** Drops what was read of the ground, after a stroke. The budget's cuts stay, so nothing moves elsewhere. */
  forget(): void {
    this.placer = undefined;
  }

  /** `size` is the world's written extent, beyond which there is no ground to stand on. */
  within({ x, y, width, height }: Area, spacing: number, size: Size, options: InstanceOptions): Instances {
    refuseUnknown('instances', options, INSTANCE_KEYS);
    const { classes, full = false } = options;
    if (classes !== undefined && !Array.isArray(classes))
      throw new InputError('classes must be a list of names, as in ["trees"]');
    const { terrain, pyramid } = this;
    const names = terrain.scatter.rules.classes.map(({ name }) => name);
    const known = this.plan.scatter.classNames;
    for (const name of classes ?? [])
      if (!known.includes(name)) throw new InputError(`there is no class "${name}".${didYouMean(name, known)}`);
    this.placer ??= placerOf(terrain, pyramid);
    const { budget } = this.plan.recipe.scatter;
    if (!full && budget !== 'none') this.budget ??= spendBudget(this.placer, budget);
    const cuts = names.map((name, index) =>
      classes && !classes.includes(name) ? 0 : full ? 1 : (this.budget?.cuts[index] ?? 1),
    );
    const placed = this.placer.place([x, y, Math.min(x + width, size[0]), Math.min(y + height, size[1])], cuts, full);
    return seatAll(placed, terrain, spacing, pyramid);
  }
}
