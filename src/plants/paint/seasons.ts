import { mixColours } from '../colour.js';
import type { GeneValues, SEASON } from '../genes/gene.js';
import type { Season } from '../options.js';
import type { Ink } from './canvas.js';

export type SeasonGenes = GeneValues<typeof SEASON>;

export function witheredColour(colour: number, genes: SeasonGenes, season: Season): number {
  return season === 'winter' ? mixColours(colour, genes.winter, 0.92 * genes.shed) : colour;
}

/** A green part's two colours in a season. `late` runs from 0 to 1 for the leaves that turn furthest. */
export function leafInk([first, second]: Ink, genes: SeasonGenes, season: Season, late: number = 0.3): Ink {
  const shift = (colour: number, lateness: number): number => {
    if (season === 'spring') return mixColours(colour, genes.spring, genes.turn * (0.45 + 0.25 * lateness));
    if (season !== 'autumn') return witheredColour(colour, genes, season);
    return mixColours(
      colour,
      mixColours(genes.autumn, genes.autumnLate, lateness),
      genes.turn * (0.8 + 0.2 * lateness),
    );
  };
  return [shift(first, late), shift(second, Math.min(1, late + 0.4))];
}

/** The same for blades, which hold snow only as a dusting. */
export function bladeInk(colours: Ink, genes: SeasonGenes, season: Season): Ink {
  const [first, second] = leafInk(colours, genes, season);
  const frost = season === 'winter' ? 0.7 * genes.snow : 0;
  return [mixColours(first, 0xeef2f8, 0.6 * frost), mixColours(second, 0xeef2f8, frost)];
}
