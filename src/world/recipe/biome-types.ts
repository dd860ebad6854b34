import { parse } from 'yaml';
import * as z from 'zod';
import { biomesSchema } from '../../climate/biomes.js';
import { type BiomeTable, biomeAt, biomeName } from '../../climate/whittaker.js';
import { didYouMean } from '../../core/errors.js';
import { texts } from '../../core/generated/biomes-presets.js';
import { colour, flag, quantity, share } from '../../core/parameter.js';
import { perRegistry } from '../../graph/registry.js';
import type { BiomeLook } from '../../materials/cover.js';
import { PAINT_LAYERS, type PaintLayer } from '../../materials/paint-layers.js';
import { type Character, characterSchema, PLAIN_CHARACTER } from '../../terrain/character.js';
import { BUILT_IN } from './built-in.js';
import { type SourceRecipe, sourceSchemas } from './source-schema.js';

const MAX_BIOMES = 64;
const weight = quantity('', 0, 1000, 'Weight of this layer beside the others.').optional();
const coverShape = Object.fromEntries(PAINT_LAYERS.map((layer) => [layer, weight])) as Record<
  PaintLayer,
  typeof weight
>;

const typeSchema = perRegistry((registry) =>
  z.strictObject({
    colour: colour('Colour of its plants, or of its ground if its cover has no grass, scrub or forest.').optional(),
    seasonal: share('How far that colour changes with the seasons; 0 is evergreen.').optional(),
    cover: z
      .object(coverShape)
      .catchall(weight)
      .describe('The materials of its gentle ground, with your own among them.')
      .optional(),
    relief: sourceSchemas(registry).source.describe('Its example relief: any source.').optional(),
    landform: characterSchema.partial().describe('How its ground wears.').optional(),
    spare: flag('Keeps a biome of your own while the table has no cell for it. Default: false.').optional(),
  }),
);

const editsSchema = perRegistry((registry) =>
  biomesSchema.extend({
    types: z
      .record(biomeName, typeSchema(registry))
      .describe('Biomes by name. Keys given here are laid over those of the default biome of that name.')
      .default({}),
  }),
);

type Edits = z.output<ReturnType<typeof editsSchema>>;

export interface BiomeType extends BiomeLook {
  readonly relief?: SourceRecipe;
  readonly landform: Character;
}

let parsedDefaults: Edits | undefined;

function defaults(): Edits {
  parsedDefaults ??= editsSchema(BUILT_IN).parse(parse(texts.whittaker));
  return parsedDefaults;
}

/** The table, and the biomes that it names. A default biome keeps its id whatever the table. */
export function resolveBiomes(edits: Pick<Edits, 'table' | 'types'>): { table: BiomeTable; types: BiomeType[] } {
  const used = edits.table ?? defaultTable();
  const [own, standard] = [edits, defaults()].map(({ types }) => new Map(Object.entries(types)));
  const names = [...new Set([...standard.keys(), ...own.keys()])];
  const find = (name: string): string =>
    names.find((known) => known === name) ?? names.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  const table = { ...used, cells: used.cells.map((row) => row.map(find)) };
  const types = names.map((name, index): BiomeType => {
    const [base, edit] = [standard.get(name), own.get(name)];
    const landform = { ...PLAIN_CHARACTER, ...base?.landform, ...edit?.landform };
    const cover = edit?.cover ?? base?.cover ?? { grass: 1 };
    const isBare = edit?.colour !== undefined && !cover.grass && !cover.scrub && !cover.forest;
    const look = { colour: '#7d8c52', seasonal: isBare ? 0 : 0.5, ...base, ...edit, cover, isBare };
    return { ...look, landform, id: index + 1, name };
  });
  return { table, types: types.filter(({ name }) => table.cells.some((row) => row.includes(name))) };
}

/** The temperature and precipitation in the middle of a cell. */
export function climateIn(table: BiomeTable, row: number, column: number): [number, number] {
  const middle = (edges: readonly number[], band: number, typical: number, step: number): number =>
    edges.length === 0 ? typical : ((edges[band - 1] ?? edges[0] - step) + (edges[band] ?? edges[band - 1] + step)) / 2;
  return [middle(table.temperature, row, 12, 6), middle(table.precipitation, column, 900, 400)];
}

/** The climate of the middle one of a biome's cells. */
export function climateOf(table: BiomeTable, biome: string): [number, number] {
  const climates = table.cells.flatMap((names, row) =>
    names.flatMap((name, column) => (name === biome ? [climateIn(table, row, column)] : [])),
  );
  return climates[climates.length >> 1];
}

export function defaultTable(): BiomeTable {
  return defaults().table as BiomeTable;
}

/** Each of a table's own biomes, beside the default biome of its climate. */
export function standInsOf(table: BiomeTable): [string, string][] {
  return [...new Set(table.cells.flat())]
    .filter((name) => !defaultBiomeNames().includes(name))
    .map((name) => [name, biomeAt(defaultTable(), ...climateOf(table, name))]);
}

export function defaultBiomeNames(): string[] {
  return Object.keys(defaults().types);
}

function checkEdits(edits: Edits, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const names = Object.keys(edits.types);
  if (names.length > MAX_BIOMES) {
    refuse(['types'], `at most ${MAX_BIOMES} biomes are allowed, but there are ${names.length}`);
    return;
  }
  const { table, types } = resolveBiomes(edits);
  const known = [...new Set([...defaultBiomeNames(), ...names])];
  for (const [row, cells] of table.cells.entries()) {
    for (const [column, name] of cells.entries()) {
      if (!known.includes(name))
        refuse(
          ['table', 'cells', row, column],
          `unknown biome "${name}".${didYouMean(name, known)} Describe a new one under biomes.types`,
        );
    }
  }
  for (const name of names) {
    const isUsed = types.some((type) => type.name === name) || defaultBiomeNames().includes(name);
    if (!isUsed && !edits.types[name].spare)
      refuse(
        ['types', name],
        `the table has no biome "${name}".${didYouMean(name, defaultBiomeNames())} A new biome needs a place in biomes.table, or spare: true`,
      );
    const cover = edits.types[name].cover;
    if (cover && !Object.values(cover).some((value = 0) => value > 0))
      refuse(['types', name, 'cover'], 'at least one layer needs a weight above 0');
  }
}

export const biomeEditsSchema = perRegistry((registry) => editsSchema(registry).superRefine(checkEdits));
