import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PATTERNS } from 'verdure/internal';
import { type Dna, type GeneValue, genesOf, type Locus, parseDna } from 'verdure/plants';
import type { Gesture } from '../controls/field.js';
import { ColourInput, NumberInput, Row, Select, Slider } from '../controls/inputs.js';
import { attempt } from '../state/notices.js';
import { Segments } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { regrow } from './garden-state.js';

/** A gene that changes with growth holds a value for each. */
const MOMENTS = [
  { value: 1, label: 'Full grown', hint: 'The genes’ values in a grown plant.' },
  { value: 0, label: 'As a sprout', hint: 'The values that growing genes start from. Scrub back to see them.' },
];
const FIRST_OPEN = ['petals', 'trunk', 'stone'];

let waiting: (() => void) | undefined;

/** Growing a plant again takes longer than a slider takes to move, so only the latest value in a frame is grown. */
function setGene(id: string, gene: Locus, moment: number, value: number | string, gesture: Gesture): void {
  const changed = (dna: Dna): { dna: Dna } => {
    const old = dna.genes[gene.part]?.[gene.name];
    if (old === undefined) return { dna };
    const pair = [old].flat() as (number | string)[];
    // A start that was the same as its end follows it.
    const next =
      pair.length === 2 && (moment === 0 || pair[0] !== pair[1]) ? pair.with(moment, value) : pair.map(() => value);
    const genes = {
      ...dna.genes,
      [gene.part]: { ...dna.genes[gene.part], [gene.name]: next.length === 2 ? next : value },
    };
    return { dna: parseDna({ ...dna, genes }, dna.name) };
  };
  const flush = (): void => {
    const work = waiting;
    waiting = undefined;
    if (work) void attempt(work);
  };
  waiting = (): void => regrow(id, `the change to ${gene.part}.${gene.name}`, changed, gesture);
  if (gesture === 'done') flush();
  else requestAnimationFrame(flush);
}

interface GeneProps {
  /** The plant's. */
  readonly id: string;
  readonly gene: Locus;
  readonly value: GeneValue;
  readonly moment: number;
}

function GeneRow({ id, gene, value: held, moment }: GeneProps): VNode {
  const value = typeof held === 'object' ? held[moment] : held;
  const label = `${titled(gene.part)} ${titled(gene.name).toLowerCase()}`;
  const change = (next: number | string | undefined, gesture: Gesture = 'done'): void =>
    setGene(id, gene, moment, next ?? gene.value, gesture);
  const isWhole = gene.type === 'count';
  const [least, greatest] = gene.usual;
  return (
    <Row label={titled(gene.name)} hint={`${gene.description}.`}>
      {gene.type === 'colour' && <ColourInput label={label} value={String(value)} onChange={change} />}
      {gene.type === 'pattern' && <Select label={label} value={String(value)} options={PATTERNS} onChange={change} />}
      {typeof value === 'number' && (
        <>
          <Slider
            label={label}
            value={value}
            range={{ least, greatest, isWhole, isEven: least <= 0 }}
            onChange={change}
          />
          <NumberInput
            label={label}
            value={Number(value.toPrecision(3))}
            unit={gene.unit}
            range={{ least: gene.limits[0], greatest: gene.limits[1], isWhole }}
            onChange={change}
          />
        </>
      )}
    </Row>
  );
}

/** Colours come first, as they change the look most, and timing last. */
function placeOf({ type, name }: Locus): number {
  if (type === 'colour' || type === 'pattern') return 0;
  return ['begin', 'finish', 'delay', 'stagger'].includes(name) ? 2 : 1;
}

function isAbsent(genes: Dna['genes'][string]): boolean {
  return [genes.count, genes.length].some((value) => [value].flat().at(-1) === 0);
}

export function Genes({ id, dna }: { readonly id: string; readonly dna: Dna }): VNode {
  const [search, setSearch] = useState('');
  const [moment, setMoment] = useState(1);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const loci = genesOf(dna.kind).filter(({ part, name, grows }) => {
    const text = `${titled(part)} ${titled(name)}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (moment === 1 || grows);
  });
  const rank = (part: string): number =>
    (FIRST_OPEN.includes(part) ? 0 : part === 'life' || part === 'season' ? 2 : 1) +
    3 * Number(isAbsent(dna.genes[part]));
  const [order] = useState(() => Object.keys(dna.genes).sort((a, b) => rank(a) - rank(b)));
  return (
    <>
      <input
        type="search"
        aria-label="Find a gene"
        placeholder={`Find one of ${genesOf(dna.kind).length} genes`}
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <Segments label="Moment of life" options={MOMENTS} value={moment} onChange={setMoment} />
      {order
        .filter((part) => loci.some((gene) => gene.part === part))
        .map((part) => (
          <Section
            key={`${part} ${words.length > 0}`}
            title={titled(part)}
            startsOpen={words.length > 0 || part === order[0]}
            actions={
              isAbsent(dna.genes[part]) && <small data-hint="Give it a count and a length, and it grows.">absent</small>
            }
          >
            {loci
              .filter((gene) => gene.part === part)
              .sort((a, b) => placeOf(a) - placeOf(b))
              .map((gene) => (
                <GeneRow key={gene.name} id={id} gene={gene} value={dna.genes[part][gene.name]} moment={moment} />
              ))}
          </Section>
        ))}
    </>
  );
}
