// The medium of a simulated dish: what it holds, and what players do to it.
import * as z from 'zod';
import { bilinear, createGrid, type Grid } from '../../core/grid.js';
import { hypot, smoothstep } from '../../core/maths.js';
import { quantity, share } from '../../core/parameter.js';
import { blur } from '../../core/resample.js';
import { STRAIN_NAMES } from './strains.js';

export const ACTIONS = ['seed', 'feed', 'warm', 'light', 'poison'] as const;

export const actionSchema = z.strictObject({
  action: z
    .enum(ACTIONS)
    .describe('Seeding starts a colony; food and warmth speed growth; light halts it; poison kills.'),
  plot: z.string().max(16).default('d1').describe('The plot that the spot is given in.'),
  x: share("From the plot's left edge to its right."),
  y: share("From the plot's top edge to its bottom."),
  radius: quantity('', 0.001, 1, "As a share of the plot's width.").default(0.06),
  strain: z.enum(STRAIN_NAMES).optional().describe('What to seed. Default: one by chance.'),
});
/** What a player does to a spot. `x`, `y` and `radius` are shares of the plot, from its top left. */
export type Action = z.input<typeof actionSchema>;

/** A disc, in shares of the picture's side. */
export interface AgarSpot {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

/** The floor's radius, as a share of the picture's side. */
export const FLOOR: number = 0.455;
const CELLS = 96;
/** The share of each treatment that is left after an hour. */
const LASTING = { warm: 0.97, light: 0.97, poison: 0.99 };

export class Agar {
  food: Grid = createGrid(CELLS, CELLS, 1);
  /** How well anything grows at each place: 1 on fresh medium. */
  private readonly vigour: Grid = createGrid(CELLS, CELLS, 1);
  private readonly treatments: Record<keyof typeof LASTING, Grid> = {
    warm: createGrid(CELLS, CELLS),
    light: createGrid(CELLS, CELLS),
    poison: createGrid(CELLS, CELLS),
  };

  /** Places are in shares of the picture's side. */
  vigourAt(x: number, y: number): number {
    return bilinear(this.vigour, x * (CELLS - 1), y * (CELLS - 1));
  }

  poisonAt(x: number, y: number): number {
    return bilinear(this.treatments.poison, x * (CELLS - 1), y * (CELLS - 1));
  }

  /** `amount` is the share of the whole picture's food that is taken. */
  eat(x: number, y: number, amount: number): void {
    const cell = Math.round(y * (CELLS - 1)) * CELLS + Math.round(x * (CELLS - 1));
    this.food.data[cell] = Math.max(0, this.food.data[cell] - amount * CELLS * CELLS);
  }

  treat(action: Exclude<Action['action'], 'seed'>, { x, y, radius }: AgarSpot): void {
    const { data } = action === 'feed' ? this.food : this.treatments[action];
    const reach = Math.max(radius, 1.5 / CELLS);
    for (let cell = 0; cell < data.length; cell++) {
      const away = hypot((cell % CELLS) / (CELLS - 1) - x, Math.floor(cell / CELLS) / (CELLS - 1) - y);
      data[cell] = Math.min(
        3,
        data[cell] + (action === 'feed' ? 2 : 1) * (1 - smoothstep(0.8 * reach, 1.2 * reach, away)),
      );
    }
  }

  /** Food spreads and treatments wear off. */
  passHour(): void {
    this.food = blur(this.food, 0.45);
    const { warm, light, poison } = this.treatments;
    for (let cell = 0; cell < CELLS * CELLS; cell++) {
      const harm = Math.min(1, 1.5 * light.data[cell] + 3 * poison.data[cell]);
      const food = this.food.data[cell];
      this.vigour.data[cell] =
        (1 + Math.min(1, warm.data[cell])) * (1 - harm) * (food > 1 ? Math.sqrt(food) : food * food);
      warm.data[cell] *= LASTING.warm;
      light.data[cell] *= LASTING.light;
      poison.data[cell] *= LASTING.poison;
    }
  }
}
