// The keys that have no effect in a recipe, and why. Builds warn of those that are set, and the studio greys out their
// controls. Each subject's rules are in ineffective/; those of `scatter`, which need its species, in ineffective-scatter.ts.

import { dotted, type RecipePath } from '../../../core/errors.js';
import type { CheckedRecipe } from '../recipe.js';
import { inLevel, inMarks, inOutputs } from './edits.js';
import type { IneffectiveKey } from './finding.js';
import { inMaterials } from './materials.js';
import { inBase, inSource } from './sources.js';
import { inBiomes, inClimate, inErosion, inRefine, inWater } from './stages.js';
import { inSteps } from './steps.js';

export type { IneffectiveKey };

const MOST_NAMED = 6;

function inScatterMasks({ scatter }: CheckedRecipe): IneffectiveKey[] {
  const masks = scatter.enabled ? Object.entries(scatter.masks) : [];
  return masks.flatMap(([name, mask]) => inSource(mask, ['scatter', 'masks', name], 'mask'));
}

function inNamedMasks({ masks }: CheckedRecipe): IneffectiveKey[] {
  return Object.entries(masks).flatMap(([name, mask]) => inSource(mask, ['masks', name], 'mask'));
}

const SUBJECTS = [
  inBase,
  inMarks,
  inClimate,
  inBiomes,
  inRefine,
  inErosion,
  inNamedMasks,
  inSteps,
  inWater,
  inScatterMasks,
  inLevel,
  inMaterials,
  inOutputs,
];

/** Finds keys by their paths. A key is as idle as any that it lies under. */
export class IneffectiveKeys {
  private readonly byPath: Map<string, IneffectiveKey> = new Map();

  /** Finds them whether or not the recipe sets them. Each has the first reason that applies. */
  constructor(recipe: CheckedRecipe) {
    for (const key of SUBJECTS.flatMap((subject) => subject(recipe)))
      if (!this.reasonFor(key.path)) this.byPath.set(key.path.join('/'), key);
  }

  get all(): IneffectiveKey[] {
    return [...this.byPath.values()];
  }

  reasonFor(path: RecipePath): string | undefined {
    return path.map((_, end) => this.byPath.get(path.slice(0, end + 1).join('/'))).find(Boolean)?.reason;
  }
}

/** One for each reason, so that a thousand strokes with one slip give one line. */
export function ineffectiveWarnings(keys: readonly Omit<IneffectiveKey, 'isSet'>[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { path, reason } of keys) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(dotted(path));
  }
  return [...byReason].map(([reason, names]) => {
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
    return `${names.slice(0, MOST_NAMED).join(', ')}${more} ${names.length > 1 ? 'have' : 'has'} no effect: ${reason}.`;
  });
}
