import { didYouMean, InputError, refuseNewer } from '../core/errors.js';
import { refuseUnknown } from '../core/options.js';
import { parseJson } from '../core/text.js';
import {
  DNA_VERSION,
  type Dna,
  describeGeneIssue,
  genesSchema,
  HABITATS,
  headerSchema,
  LONGEST_NAME,
  LONGEST_NAME_BYTES,
  valueText,
} from './dna-schema.js';
import { genomeOf, KINDS } from './genes/genome.js';
import { writtenValue } from './genes/written-value.js';
import { defaultStart, genesFrom, strandOf } from './strand.js';

const asChecked = new WeakMap<Dna, string>();

function readHeader(data: unknown, source: string): Omit<Dna, 'genes'> & { genes?: unknown } {
  if (typeof data !== 'object' || data === null || Array.isArray(data)) {
    throw new InputError(`${source}: DNA must be an object with "kind" and "genes", not ${valueText(data)}`);
  }
  const fields = data as Record<string, unknown>;
  refuseNewer(fields.version, DNA_VERSION, source);
  const header = headerSchema.safeParse(data);
  if (header.success) return header.data;
  const [issue] = header.error.issues;
  if (issue.code === 'unrecognized_keys') {
    const hint = didYouMean(issue.keys[0], Object.keys(headerSchema.shape)) || ' Parts belong under "genes".';
    throw new InputError(`${source}: unknown key ${valueText(issue.keys[0])}.${hint}`);
  }
  const key = String(issue.path[0]);
  const wanted: Record<string, string> = {
    version: String(DNA_VERSION),
    name: `text of 1 to ${LONGEST_NAME} characters and at most ${LONGEST_NAME_BYTES} bytes, with no line break or other control character`,
    kind: `one of ${KINDS.join(', ')}`,
    habitats: `a list drawn from ${HABITATS.join(', ')}`,
  };
  throw new InputError(`${source}: "${key}" must be ${wanted[key]}, not ${valueText(fields[key])}`);
}

/**
 * Checks DNA given as JSON text or as an object, and fills in the genes left out. `source` names it in errors.
 *
 * @example
 * ```ts
 * import { growPlant, parseDna } from 'verdure/plants';
 *
 * const dna = parseDna({ version: 1, name: 'star', kind: 'flower', genes: { petals: { count: 7 } } });
 * growPlant(dna);
 * ```
 */
export function parseDna(input: unknown, source: string = 'DNA'): Dna {
  const { genes, version, name, kind, habitats } = readHeader(
    typeof input === 'string' ? parseJson(input, source) : input,
    source,
  );
  const genome = genomeOf(kind);
  const checked = genesSchema(genome).safeParse(genes);
  if (!checked.success) throw new InputError(`${source}: ${describeGeneIssue(genome, genes, checked.error.issues[0])}`);
  const dna = {
    version,
    name,
    kind,
    habitats: HABITATS.filter((habitat) => habitats.includes(habitat)),
    genes: genesFrom(kind, strandOf({ kind, genes: checked.data as Dna['genes'] })),
  };
  asChecked.set(dna, JSON.stringify(dna));
  return dna;
}

/** Checking costs as much as growing a tree, so DNA that `parseDna` made is checked again only if it was edited. */
export function checkedDna(dna: Dna): Dna {
  const known = asChecked.get(dna);
  return known !== undefined && known === JSON.stringify(dna) ? dna : parseDna(dna);
}

/** DNA as JSON for editing, one gene a line. Defaults are left out unless `everyGene` is set. */
export function writeDnaJson(dna: Dna, options: { readonly everyGene?: boolean } = {}): string {
  refuseUnknown('dnaToJson', options, { everyGene: true });
  const { everyGene = false } = options;
  const { start, end } = strandOf(dna);
  const genes: Record<string, Record<string, unknown>> = {};
  for (const [index, gene] of genomeOf(dna.kind).loci.entries()) {
    const paired = gene.grows && (everyGene || start[index] !== defaultStart(gene, end[index]));
    if (!everyGene && !paired && end[index] === gene.value) continue;
    const last = writtenValue(gene, end[index]);
    genes[gene.part] ??= {};
    genes[gene.part][gene.name] = paired ? [writtenValue(gene, start[index]), last] : last;
  }
  const text = JSON.stringify({ ...dna, genes }, null, 2);
  return `${text.replace(/\[\n\s*([^\]]*?)\n\s*\]/g, (_, items: string) => `[${items.replace(/\n\s*/g, ' ')}]`)}\n`;
}
