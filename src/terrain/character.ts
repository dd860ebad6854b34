import * as z from 'zod';
import { createGrid, type Grid } from '../core/grid.js';
import { quantity, share } from '../core/parameter.js';
import type { Ports } from '../graph/ports.js';
import { fields, plain } from '../graph/ports.js';

/** How a biome's ground wears. */
export const characterSchema = z.strictObject({
  relief: quantity('', 0, 10, 'Factor on the height of its example relief. Default: 1.'),
  dissection: quantity('', 0, 3, 'How deeply small streams cut it. Default: 1.'),
  creep: quantity('', 0, 5, 'How much soil creep rounds it. Default: 1.'),
  glacial: share('How much ice has widened its valleys. Default: 0.'),
  strata: share('How much hard beds stand out in it. Default: 0.'),
  dunes: share('How much of its level ground is under dunes. Default: 0.'),
});

export type Character = z.output<typeof characterSchema>;
export const PLAIN_CHARACTER: Character = { relief: 1, dissection: 1, creep: 1, glacial: 0, strata: 0, dunes: 0 };

export interface CharacterLayers {
  biomeWeights: Record<string, Grid>;
  characters: ReadonlyMap<string, Character>;
}

export const CHARACTER_PORTS: Ports<CharacterLayers> = {
  biomeWeights: fields(''),
  characters: plain<CharacterLayers['characters']>('characters'),
};

/** One trait over the map, mixed as the biomes are. */
export function traitOver(
  { biomeWeights, characters }: CharacterLayers,
  trait: keyof Character,
  factor: number = 1,
): Grid {
  const present = Object.entries(biomeWeights);
  const mixed = createGrid(present[0][1].columns, present[0][1].rows);
  for (const [name, { data }] of present) {
    const value = factor * (characters.get(name) ?? PLAIN_CHARACTER)[trait];
    for (let i = 0; i < data.length; i++) mixed.data[i] += Math.max(0, data[i]) * value;
  }
  return mixed;
}
