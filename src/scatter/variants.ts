import { random, seedFor } from '../core/hash.js';
import { clamp, cos, sin } from '../core/maths.js';
import { colourOf, colourText, mixColours } from '../plants/colour.js';
import type { Dna } from '../plants/dna-schema.js';
import { genomeOf } from '../plants/genes/genome.js';
import type { TreeForm } from '../plants/options.js';
import { writtenSpecies } from '../plants/species.js';
import { genesFrom, strandOf } from '../plants/strand.js';
import type { AssetRules } from './asset-rules.js';

/** One mesh of an asset: what `growPlant(plant, { seed, crowding, form })` takes. */
export interface Variant {
  readonly plant: string | Dna;
  readonly seed: number;
  readonly crowding?: number;
  readonly form?: TreeForm;
}

const BLOOM_PARTS = ['petals', 'corona', 'blossom'];
/** At a drift of 1, the first and last variants' blooms differ from the species' by this turn of hue, in radians. */
const HUE_TURN = 1.1;

function turnHue(colour: number, angle: number): number {
  const [red, green, blue] = [colour >> 16, (colour >> 8) & 255, colour & 255];
  const grey = ((red + green + blue) / 3) * (1 - cos(angle));
  const turned = (own: number, next: number, last: number): number =>
    Math.round(clamp(grey + own * cos(angle) + ((last - next) * sin(angle)) / Math.sqrt(3), 0, 255));
  return (turned(red, green, blue) << 16) | (turned(green, blue, red) << 8) | turned(blue, red, green);
}

/** The species moved along a line through its genes: sizes, and the hue and paleness of blooms. `amount` runs from -1 to 1. */
function drifted(dna: Dna, seed: number, amount: number): Dna {
  const { loci } = genomeOf(dna.kind);
  const strand = strandOf(dna);
  for (const side of [strand.start, strand.end]) {
    for (const [index, { type, part, variation }] of loci.entries()) {
      if (type === 'colour' && BLOOM_PARTS.includes(part))
        side[index] = mixColours(turnHue(side[index], amount * HUE_TURN), 0xffffff, 0.4 * amount);
      else if (variation) side[index] *= 1 + amount * Math.min(0.6, 3 * variation) * (2 * random(seed, index) - 1);
    }
  }
  return { ...dna, genes: genesFrom(dna.kind, strand) };
}

/** How much darker a stone's stains are than the rest of it. */
const STAIN = 0.3;

/** A species of stone in the colour of the bedrock, or of the desert's if it is found there. Any other is left alone. */
export function ofLocalRock(species: string, rock: Record<'colour' | 'dryColour', string>): string | Dna {
  const dna = writtenSpecies(species);
  if (dna.kind !== 'rock') return species;
  const colour = dna.habitats.includes('desert') ? rock.dryColour : rock.colour;
  const stainColour = colourText(mixColours(colourOf(colour), 0, STAIN));
  return { ...dna, genes: { ...dna.genes, surface: { ...dna.genes.surface, colour, stainColour } } };
}

/** With drift, they lie in order from one end of the species' range to the other. */
function individualsOf(plant: string | Dna, count: number, drift: number, worldSeed: number): Variant[] {
  return Array.from({ length: count }, (_, index) => {
    if (drift === 0 || count === 1) return { plant, seed: index + 1 };
    const dna = typeof plant === 'string' ? writtenSpecies(plant) : plant;
    return {
      plant: drifted(dna, seedFor(worldSeed, dna.name), drift * ((2 * index) / (count - 1) - 1)),
      seed: index + 1,
    };
  });
}

/** The share of a wood's crowding that each age shows. Veterans are older than the wood round them. */
const CROWDED: Partial<Record<TreeForm, number>> = { veteran: 0.45, snag: 1, log: 1, stump: 0.3 };

export function variantsOf(
  plant: string | Dna,
  { individuals, crowding, ages }: AssetRules,
  drift: number,
  worldSeed: number,
): Variant[] {
  const own = individualsOf(plant, individuals, drift, worldSeed);
  return [
    // Few trees of a wood stand in the open, so one mesh serves them all.
    ...(crowding > 0 ? [{ plant, seed: 1 }, ...own.map((variant) => ({ ...variant, crowding }))] : own),
    ...ages.map(({ form }) => ({ plant, seed: individuals + 1, crowding: crowding * (CROWDED[form] ?? 0), form })),
  ];
}
