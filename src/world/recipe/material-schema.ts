// The key `materials`.
import { parse } from 'yaml';
import * as z from 'zod';
import { didYouMean, type RecipePath } from '../../core/errors.js';
import { texts } from '../../core/generated/materials-presets.js';
import { colour, filePath, flag, quantity, share } from '../../core/parameter.js';
import { fold } from '../../core/text.js';
import { perRegistry } from '../../graph/registry.js';
import type { Material } from '../../materials/material.js';
import { meanColour } from '../../materials/mean-colour.js';
import { coatsOf } from '../../materials/order.js';
import { findMaterial, MAX_MATERIALS, materialName, PAINT_LAYERS } from '../../materials/paint-layers.js';
import { rampFault, rampOf, rampShape } from '../../materials/ramp.js';
import { defaultRules } from '../../materials/rules.js';
import { KIND_DEFAULTS, TEXTURE_KINDS } from '../../materials/texture-kinds.js';
import { BUILT_IN } from './built-in.js';
import { sourceSchemas } from './source-schema.js';

/** Engines show it, so it holds no sign that one of them might read. */
const NAME = /^\p{L}(?:[\p{L}\p{N}_ -]{0,38}[\p{L}\p{N}])?$/u;
/** Words that stand beside materials in roads, scatter rules and map tiles, and Windows' devices. */
const RESERVED = /^(?:none|edge|foot|water|con|prn|aux|nul|com\d|lpt\d)$/i;

const mapsSchema = z.strictObject({
  albedo: filePath('A picture of its colour, which tiles.'),
  normal: filePath('Its normal map.').optional(),
  green: z
    .enum(['up', 'down'])
    .describe("Where the normal map's green points: up for OpenGL's, down for DirectX's.")
    .default('up'),
  roughness: filePath('Its roughness map.').optional(),
  occlusion: filePath('Its ambient occlusion map.').optional(),
  height: filePath('Its height map, by which it blends with its neighbours.').optional(),
});

const editSchema = perRegistry((registry) => {
  const { mask, formula } = sourceSchemas(registry);
  return z.strictObject({
    enabled: flag('Switched off, it is in no file, and what lies under it shows. Default: true.').optional(),
    where: mask.describe("Where it is painted. It replaces a default's own rule.").optional(),
    also: mask.describe('Where it is painted besides, so that a default keeps its own rule.').optional(),
    except: mask.describe("Where it is left out, even from a default's own rule and from biomes' cover.").optional(),
    opacity: share('How far it hides what lies under it. Default: 1.').optional(),
    under: materialName.describe('A material that is painted over it. Default: only those written later.').optional(),
    colour: colour('Its colour on the map, in the albedo, in the view and in every target.').optional(),
    ramp: z
      .strictObject({ over: formula.describe('What picks the colour: a formula, a mask or a source.'), ...rampShape })
      .describe('Colours that change along a value, in place of one colour.')
      .optional(),
    dryColour: colour('Its colour in a hot desert. Default: its colour.').optional(),
    tint: share("How far it follows the biome's colour and the season. Default: 0, once it has a colour.").optional(),
    roughness: share("From polished to matt. Default: its texture kind's own.").optional(),
    texture: z
      .enum(TEXTURE_KINDS)
      .describe('Its generated texture. Default: the kind of its name, else dirt.')
      .optional(),
    maps: mapsSchema.describe('Your own PBR maps, in place of a generated texture.').optional(),
    tileSize: quantity('m', 0.05, 10_000, "The side of one tile of its texture. Default: its kind's own.").optional(),
  });
});

export type MaterialEdit = z.output<ReturnType<typeof editSchema>>;
type Edits = Readonly<Record<string, MaterialEdit>>;

let parsedDefaults: Map<string, MaterialEdit> | undefined;

/** What a default material has before a recipe edits it. */
export function defaultMaterials(): ReadonlyMap<string, MaterialEdit> {
  parsedDefaults ??= new Map(Object.entries(z.record(z.string(), editSchema(BUILT_IN)).parse(parse(texts.defaults))));
  return parsedDefaults;
}

/** The materials that are switched on: the defaults in their order, then the recipe's own as it writes them. */
export function materialNames(edits: Edits): string[] {
  return [...new Set([...PAINT_LAYERS, ...Object.keys(edits)])].filter((name) => edits[name]?.enabled !== false);
}

/** The edits of those that are switched on, as the recipe writes them. */
export function paintEdits(edits: Edits): Map<string, MaterialEdit> {
  return new Map(Object.entries(edits).filter(([, { enabled }]) => enabled !== false));
}

function allCoats(edits: Edits): ReturnType<typeof coatsOf> {
  return coatsOf(Object.keys(defaultRules().rules), new Map(Object.entries(edits)));
}

/** All materials, on or off, from the bottom up. Those that only biomes and roads lay come first. */
export function paintOrder(edits: Edits): string[] {
  const coated = [
    ...new Set(
      allCoats(edits)
        .coats.map(({ name }) => name)
        .reverse(),
    ),
  ].reverse();
  return [...new Set([...PAINT_LAYERS, ...Object.keys(edits)])].filter((name) => !coated.includes(name)).concat(coated);
}

/** In metres: what most scanned ground covers. */
const MAP_TILE_SIZE = 2;

/** `mapColour` is the mean of its albedo map, if it has one. The maps themselves are left out. */
export function materialOf(name: string, edit: MaterialEdit = {}, mapColour?: string): Material {
  const standard = defaultMaterials().get(name);
  const texture = edit.texture ?? TEXTURE_KINDS.find((kind) => kind === fold(name)) ?? 'dirt';
  const ofKind = KIND_DEFAULTS[texture];
  const ramp = edit.ramp && rampOf(edit.ramp);
  const stated = (ramp && meanColour(ramp.palette, 3)) ?? edit.colour?.toLowerCase() ?? mapColour;
  const natural = stated ? undefined : standard;
  const own = stated ?? standard?.colour ?? ofKind.colour;
  return {
    name,
    colour: own,
    isNatural: natural !== undefined && edit.dryColour === undefined && edit.tint === undefined,
    dryColour: edit.dryColour?.toLowerCase() ?? natural?.dryColour ?? own,
    tint: edit.tint ?? natural?.tint ?? 0,
    ...(ramp && { ramp }),
    roughness: edit.roughness ?? ofKind.roughness,
    tileSize: edit.tileSize ?? (edit.maps ? MAP_TILE_SIZE : ofKind.tileSize),
    texture,
  };
}

/** The materials of a recipe that names none. */
export function usualMaterials(): Material[] {
  return PAINT_LAYERS.map((name) => materialOf(name));
}

type Fault = [RecipePath, string];

/** The complaint about a name that is no material of the recipe, even a switched-off one. */
export function unknownMaterial(edits: Edits, name: string, others: readonly string[] = []): string | undefined {
  const known = [...new Set([...PAINT_LAYERS, ...Object.keys(edits), ...others])];
  if (findMaterial(known, name) >= 0) return undefined;
  return `there is no material "${name}".${didYouMean(name, known)} There are: ${known.join(', ')}`;
}

function* faultsOf(edits: Edits): Generator<Fault> {
  const [names, used] = [Object.keys(edits), materialNames(edits).length];
  if (used > MAX_MATERIALS)
    yield [[], `at most ${MAX_MATERIALS} materials are allowed, with the defaults that are on, but there are ${used}`];
  if (names.length > 4 * MAX_MATERIALS) yield [[], `at most ${4 * MAX_MATERIALS} may be listed, on or off`];
  if (used === 0) yield [[], 'at least one material must be switched on'];
  for (const [name, { under, ramp, colour: stated }] of Object.entries(edits)) {
    if (!NAME.test(name))
      yield [[name], 'a name starts with a letter, and has up to 40 letters, digits, spaces, hyphens and underscores'];
    if (RESERVED.test(name)) yield [[name], `"${name}" has a meaning of its own; choose another name`];
    const first = names[findMaterial(names, name)];
    if (first !== name) yield [[name], `this is the same name as "${first}"`];
    const unknown = under && unknownMaterial(edits, under);
    if (unknown) yield [[name, 'under'], unknown];
    if (ramp && stated) yield [[name, 'ramp'], 'give either a colour or a ramp'];
    const fault = ramp && rampFault(ramp);
    if (fault) yield [[name, 'ramp', fault[0]], fault[1]];
  }
  const { coats, stuck } = allCoats(edits);
  if (stuck.length > 0) yield [[stuck[0], 'under'], `these lie under each other in a circle: ${stuck.join(', ')}`];
  const coated = coats.map(({ name }) => name);
  for (const [name, { under }] of Object.entries(edits))
    if (under !== undefined && findMaterial(coated, under) < 0)
      yield [
        [name, 'under'],
        `"${under}" is only the cover of biomes, which lies under all else. Give it a where, or name one of ${[...new Set(coated)].join(', ')}`,
      ];
}

export const materialsSchema = perRegistry((registry) =>
  z
    .record(materialName, editSchema(registry))
    .superRefine((edits, context) => {
      const [fault] = faultsOf(edits);
      if (fault) context.addIssue({ code: 'custom', path: [...fault[0]], message: fault[1] });
    })
    .describe('Paint layers by name. Keys given here are laid over those of the default material of that name.'),
);
