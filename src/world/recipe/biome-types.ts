import { parse } from 'yaml';
import * as z from 'zod';
import { biomesSchema } from '../../climate/biomes.js';
import { type BiomeTable, biomeAt, biomeName } from '../../climate/whittaker.js';
import { didYouMean } from '../../core/errors.js';
import { texts } from '../../core/generated/biomes-presets.js';
import { colour, flag, quantity, share } from '../../core/parameter.js';
import { fold } from '../../core/text.js';
import { perRegistry } from '../../graph/registry.js';
import type { MaskRecipe } from '../../masks/compile.js';
import type { BiomeLook, ClimateSpans } from '../../materials/cover.js';
import { PAINT_LAYERS, type PaintLayer } from '../../materials/paint-layers.js';
import { type Character, characterSchema, PLAIN_CHARACTER } from '../../terrain/character.js';
import { BUILT_IN } from './built-in.js';
import { type SourceRecipe, sourceSchemas } from './source-schema.js';

const MAX_BIOMES = 64;
/** Beyond any temperature or precipitation. */
const ANY_CLIMATE = 1e6;
const weight = quantity('', 0, 1000, 'Weight of this layer beside the others.').optional();
const coverShape = Object.fromEntries(PAINT_LAYERS.map((layer) => [layer, weight])) as Record<
  PaintLayer,
  typeof weight
>;

const typeSchema = perRegistry((registry) =>
  z.strictObject({
    where: sourceSchemas(registry)
      .mask.describe('Places it here too, whatever the climate. It lies over those written before it.')
      .optional(),
    like: biomeName
      .describe(
        'For a biome of your own: the default biome whose plants it has. Default: by its climate, or else its cover.',
      )
      .optional(),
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
  readonly where?: MaskRecipe;
  /** The default biome whose plants it has. */
  readonly like: string;
}

let parsedDefaults: Edits | undefined;

function defaults(): Edits {
  parsedDefaults ??= editsSchema(BUILT_IN).parse(parse(texts.whittaker));
  return parsedDefaults;
}

/** A biome with no climate has the plants of the one that goes with most of its cover. */
function likeByCover({ forest = 0, grass = 0, scrub = 0, sand = 0, dirt = 0 }: BiomeLook['cover']): string {
  if (forest + grass >= Math.max(scrub, sand + dirt)) return 'temperate-forest';
  return scrub >= sand + dirt ? 'shrubland' : 'desert';
}

/** All the climates in which a table has a biome. */
function spansOf({ cells, temperature, precipitation }: BiomeTable, biome: string): ClimateSpans {
  const span = (edges: readonly number[], bands: readonly number[]): [number, number] => [
    edges[Math.min(...bands) - 1] ?? -ANY_CLIMATE,
    edges[Math.max(...bands)] ?? ANY_CLIMATE,
  ];
  const rows = cells.flatMap((names, row) => (names.includes(biome) ? [row] : []));
  const columns = cells.flatMap((names) => names.flatMap((name, column) => (name === biome ? [column] : [])));
  return { celsius: span(temperature, rows), rain: span(precipitation, columns) };
}

/** The table, and the biomes that it names or that masks place. A default biome keeps its id whatever the table. */
export function resolveBiomes(edits: Pick<Edits, 'table' | 'types'>): { table: BiomeTable; types: BiomeType[] } {
  const used = edits.table ?? defaultTable();
  const [own, standard] = [edits, defaults()].map(({ types }) => new Map(Object.entries(types)));
  const names = [...new Set([...standard.keys(), ...own.keys()])];
  const find = (name: string): string =>
    names.find((known) => known === name) ?? names.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  const table = { ...used, cells: used.cells.map((row) => row.map(find)) };
  const isInTable = (name: string): boolean => table.cells.some((row) => row.includes(name));
  const types = names.map((name, index): BiomeType => {
    const [base, edit] = [standard.get(name), own.get(name)];
    const landform = { ...PLAIN_CHARACTER, ...base?.landform, ...edit?.landform };
    const cover = edit?.cover ?? base?.cover ?? { grass: 1 };
    const isBare = edit?.colour !== undefined && !cover.grass && !cover.scrub && !cover.forest;
    const look = { colour: '#7d8c52', seasonal: isBare ? 0 : 0.5, ...base, ...edit, cover, isBare };
    const like =
      [...standard.keys()].find((known) => fold(known) === fold(base ? name : (edit?.like ?? ''))) ??
      (isInTable(name) ? biomeAt(defaultTable(), ...climateOf(table, name)) : likeByCover(cover));
    const climate =
      edit?.where === undefined ? undefined : isInTable(name) ? spansOf(table, name) : spansOf(defaultTable(), like);
    return { ...look, landform, like, climate, written: [...own.keys()].indexOf(name), id: index + 1, name };
  });
  return { table, types: types.filter(({ name, climate }) => climate || isInTable(name)) };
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

/** Each of a recipe's own biomes, beside the default biome whose plants it has. */
export function standInsOf(edits: Pick<Edits, 'table' | 'types'>): [string, string][] {
  return resolveBiomes(edits).types.flatMap(({ name, like }) =>
    name === like ? [] : [[name, like] as [string, string]],
  );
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
        `the table has no biome "${name}".${didYouMean(name, defaultBiomeNames())} A new biome needs a place in biomes.table, a mask as its where, or spare: true`,
      );
    const { cover, like } = edits.types[name];
    if (like !== undefined && !defaultBiomeNames().some((known) => fold(known) === fold(like)))
      refuse(
        ['types', name, 'like'],
        `there is no default biome "${like}".${didYouMean(like, defaultBiomeNames())} They are ${defaultBiomeNames().join(', ')}`,
      );
    if (cover && !Object.values(cover).some((value = 0) => value > 0))
      refuse(['types', name, 'cover'], 'at least one layer needs a weight above 0');
  }
}

export const biomeEditsSchema = perRegistry((registry) => editsSchema(registry).superRefine(checkEdits));
