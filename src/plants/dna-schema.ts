import * as z from 'zod';
import { didYouMean } from '../core/errors.js';
import { quantity, wholeNumber } from '../core/parameter.js';
import { type Gene, type GeneValue, PATTERNS } from './genes/gene.js';
import { type Genome, KINDS, type PlantKind } from './genes/genome.js';
import { writtenValue } from './genes/written-value.js';

export const DNA_VERSION = 1;

export const HABITATS = [
  'ice',
  'tundra',
  'taiga',
  'steppe',
  'temperate-forest',
  'temperate-rainforest',
  'shrubland',
  'desert',
  'savanna',
  'tropical-forest',
  'rainforest',
  'shore',
  'cliff',
  'meadow',
  'garden',
] as const;
/** A biome or a kind of place where a plant grows wild. */
export type Habitat = (typeof HABITATS)[number];

export const LONGEST_NAME = 80;
/** The binary form gives a name's length one byte. */
export const LONGEST_NAME_BYTES = 255;

const nameSchema = z
  .string()
  .max(LONGEST_NAME)
  .regex(/^\P{Cc}+$/u)
  .refine((name) => new TextEncoder().encode(name).length <= LONGEST_NAME_BYTES);

export const headerSchema = z.strictObject({
  version: z.literal(DNA_VERSION).default(DNA_VERSION),
  name: nameSchema.default('plant'),
  kind: z.enum(KINDS).default('flower'),
  habitats: z.array(z.enum(HABITATS)).default([]),
  genes: z.unknown().optional(),
});

/** Stage 1: all that is inherited. Plain data, with every gene present. */
export interface Dna {
  readonly version: typeof DNA_VERSION;
  readonly name: string;
  readonly kind: PlantKind;
  /** Where it grows wild: a hint for placement, which does not change the plant. */
  readonly habitats: readonly Habitat[];
  readonly genes: Readonly<Record<string, Readonly<Record<string, GeneValue>>>>;
}

function valueSchema({ type, unit, limits, description }: Gene): z.ZodType {
  if (type === 'colour') return z.string().regex(/^#([\da-f]{3}){1,2}$/i);
  if (type === 'pattern') return z.enum(PATTERNS);
  return type === 'count' ? wholeNumber(...limits, description) : quantity(unit, ...limits, description);
}

function geneSchema(gene: Gene): z.ZodType {
  const one = valueSchema(gene);
  const { unit, description, usual } = gene;
  const schema = gene.grows ? z.union([one, z.tuple([one, one])]) : one;
  return schema.default(writtenValue(gene, gene.value)).meta({ unit, description, usual });
}

function objectOf<Item>(items: Readonly<Record<string, Item>>, schemaOf: (item: Item) => z.ZodType): z.ZodType {
  const shape = Object.fromEntries(Object.entries(items).map(([name, item]) => [name, schemaOf(item)]));
  return z.strictObject(shape).prefault({});
}

const schemas = new Map<Genome, z.ZodType>();

export function genesSchema(genome: Genome): z.ZodType {
  const schema = schemas.get(genome) ?? objectOf(genome.parts, (genes) => objectOf(genes, geneSchema));
  schemas.set(genome, schema);
  return schema;
}

export function valueText(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing');
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

function expectation({ type, limits, unit, grows }: Gene): string {
  const [least, greatest] = limits;
  const one = {
    colour: 'a colour such as "#c83232"',
    pattern: `one of ${PATTERNS.join(', ')}`,
    count: `a whole number from ${least} to ${greatest}`,
    number: `a number from ${least} to ${greatest}${unit && ` ${unit}`}`,
  }[type];
  return grows ? `${one}, or a [start, end] pair of them` : one;
}

/** Says which gene is broken and what it should hold. */
export function describeGeneIssue(genome: Genome, genes: unknown, issue: z.core.$ZodIssue): string {
  const [part, name] = issue.path as string[];
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const hint = didYouMean(key, Object.keys(part ? genome.parts[part] : genome.parts));
    return `there is no ${part ? `gene ${valueText(`${part}.${key}`)}` : `part ${valueText(key)}`} in ${genome.name} DNA.${hint}`;
  }
  if (!name) return `${part ?? 'genes'} must be an object of ${part ? 'genes' : 'parts'}`;
  const given = (genes as Record<string, Record<string, unknown>>)[part][name];
  return `gene ${part}.${name} must be ${expectation(genome.parts[part][name])}, not ${valueText(given)}`;
}
