import { mixColours } from './colour.js';
import type { Dna } from './dna-schema.js';
import { genomeOf } from './genes/genome.js';
import type { Season } from './options.js';
import { leafInk, type SeasonGenes } from './paint/seasons.js';
import { type BranchingParts, bodyOf } from './parts.js';
import { writtenSpecies } from './species.js';
import { strandOf } from './strand.js';

/** A plant from far above: its colour as 0xRRGGBB, and how much of the ground it hides. */
export interface Look {
  readonly colour: number;
  readonly opacity: number;
}

const SNOW = 0xe8edf4;
const BARE_TWIGS = 0x54483c;

/** The colour of the green part that it has most of. A cactus has none, and shows its stems. */
function mainColour({ foliage, leaf, fronds, tuft, bark }: BranchingParts): number {
  const greens = [{ count: foliage.end.count, colour: leaf.end.colour }, fronds.end, tuft.end];
  const bare = { count: 0, colour: bark.end.colour };
  return greens.reduce((most, part) => (part.count > most.count ? part : most), bare).colour;
}

/** `bloom` is the share of the plant that shows the colour `blossom`. */
function inSeason(leaves: number, blossom: number, bloom: number, year: SeasonGenes, season: Season): Look {
  const [green] = leafInk([leaves, 0], year, season);
  if (season !== 'winter') return { colour: mixColours(green, blossom, bloom), opacity: 1 };
  const bare = mixColours(green, BARE_TWIGS, 0.7 * year.shed);
  return { colour: mixColours(bare, SNOW, 0.4 * year.snow), opacity: Math.max(0, 1 - 0.72 * year.shed) };
}

export function lookFromAbove(plant: string | Dna, season: Season): Look {
  const dna = typeof plant === 'string' ? writtenSpecies(plant) : plant;
  const { genome, parts } = bodyOf(genomeOf(dna.kind), strandOf(dna));
  if (genome === 'rock') return { colour: parts.surface.end.colour, opacity: 1 };
  if (genome === 'flower') {
    const bloom = parts.petals.end.count === 0 && parts.corona.end.length > 0 ? parts.corona : parts.petals;
    return inSeason(parts.leaves.end.colour, bloom.end.colour, 0.6, parts.season.end, season);
  }
  const { density, summer, colour } = parts.blossom.end;
  const flowering = parts.foliage.end.count > 0 ? { spring: 1, summer, autumn: 0, winter: 0 }[season] : 0;
  return inSeason(mainColour(parts), colour, 0.5 * density * flowering, parts.season.end, season);
}
