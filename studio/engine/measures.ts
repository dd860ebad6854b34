// The defaults that only a finished world can tell, for the controls to show.

import type { RecipePath, Source } from 'verdure';
import { distance, entryName, type LearnedSource, rangeOf, type Window } from 'verdure/internal';
import type { HeldWorld } from './generated.js';

export interface Measures {
  /** By their paths in the recipe, as `keyOf` writes them. */
  readonly values: Readonly<Record<string, unknown>>;
  /** Whether the first layer of the base is a file. */
  readonly hasGround: boolean;
  /** The base's highest ground before any sketch, in metres. */
  readonly summit: number;
}

type Found = readonly [RecipePath, unknown];

/** A lone base and the first of a list have the same key. */
export function keyOf(path: RecipePath): string {
  return (path[0] === 'base' && path[1] === 0 ? path.toSpliced(1, 1) : path).join('/');
}

const ranges = new WeakMap<Source, { spacing: number; range: readonly number[] }>();

/** Sources outlive the edits that leave them alone, so each is sampled once. */
function rangeOver(source: Source, window: Window): readonly number[] | undefined {
  if (ranges.get(source)?.spacing !== window.spacing)
    ranges.set(source, { spacing: window.spacing, range: rangeOf(source.sample(window)) });
  return ranges.get(source)?.range;
}

function ofSources({ plan: { layers, masks, examples, window } }: HeldWorld): Found[] {
  const opened = [...masks.opened.values()];
  const sources = [
    ...layers.map((layer, index) => [['base', index], layer] as const),
    ...[...examples].map(([name, example]) => [['biomes', 'types', name, 'relief'], example] as const),
    ...opened.map((mask) => [mask.path, mask] as const),
  ];
  return [
    ...opened.map(({ path, source }): Found => [[...path, 'between'], source.fullRange ?? rangeOver(source, window)]),
    ...sources.flatMap(([path, user]): Found[] => {
      const learned: Partial<LearnedSource> = user?.source ?? {};
      return [
        [[...path, 'meanHeight'], learned.meanHeight],
        [[...path, 'landform'], learned.landforms?.[0]],
      ];
    }),
  ];
}

function ofSites({ plan, pass }: HeldWorld): Found[] {
  const pads = pass.terrain.infrastructure?.sites ?? [];
  return plan.recipe.sites.flatMap((site, index): Found[] => {
    const { at, count = 1 } = site;
    const pad = pads.find(({ entry, x, y }) => entry === entryName(site) && (!at || distance(at, [x, y]) === 0));
    // Each of several pads has its own.
    if (!pad || count > 1) return [];
    return [
      [['sites', index, 'height'], pad.z],
      [['sites', index, 'blend'], pad.blend],
    ];
  });
}

/** What each step found for the keys that it was not given, and the heights of the land that it was given. */
function ofSteps({ pass }: HeldWorld): Found[] {
  return pass.layers.stepPreviews.flatMap(({ index, found, land }): Found[] => [
    [['steps', index, 'land'], land],
    // A step that levels the ground calls its `height` a level.
    ...Object.entries({ height: found.level, ...found }).map(([key, value]): Found => [['steps', index, key], value]),
  ]);
}

export function measure(generated: HeldWorld): Measures {
  const { plan, pass, world } = generated;
  const { recipe, ground } = plan;
  const { longitude = 0, latitude } = ground?.place ?? {};
  const { patches, scatter, relief } = pass.terrain;
  const found: Found[] = [
    [['size'], recipe.size],
    [['resolution'], recipe.resolution],
    [['heightRange'], world.heightRange],
    [['base', 'heightRange'], ground?.levelRange],
    [['climate', 'latitude'], latitude],
    [['erosion', 'peak'], rangeOf(pass.layers.base.data)[1]],
    [['scatter', 'detail'], Math.round(Math.log2(relief.spacing / scatter.land.spacing))],
    [
      ['targets', 'tiles', 'centre'],
      [longitude, latitude ?? 0],
    ],
    ...patches.flatMap((patch, index): Found[] =>
      patch?.sign === 0 ? [[['strokes', index, 'level'], patch.level]] : [],
    ),
    ...ofSources(generated),
    ...ofSites(generated),
    ...ofSteps(generated),
  ];
  const known = found.filter(([, value]) => value !== undefined);
  return {
    values: Object.fromEntries(known.map(([path, value]) => [keyOf(path), value])),
    hasGround: ground !== undefined,
    summit: pass.layers.summit,
  };
}
