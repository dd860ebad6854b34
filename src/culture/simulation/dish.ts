// Bacteria and fungi on a virtual dish, hour by hour. It is made to look right, and predicts nothing of real organisms.
import * as z from 'zod';
import { hash, random, seedFor } from '../../core/hash.js';
import type { RgbImage } from '../../core/host.js';
import { cos, hypot, sin, TAU } from '../../core/maths.js';
import { noiseGrid } from '../../core/noise.js';
import { wholeNumber } from '../../core/parameter.js';
import { type Action, Agar, type AgarSpot, FLOOR } from './agar.js';
import { type Growth, isOnFloor, spreadFronts, thicken } from './fronts.js';
import { paintDish } from './paint.js';
import { STRAIN_LIST, STRAIN_NAMES, type StrainName } from './strains.js';
import { advanceTips, sprout, type Tip } from './tips.js';

export const simulationSchema = z.strictObject({
  seed: wholeNumber(0, 0xffffffff, 'Another seed gives another dish.').default(1),
  size: wholeNumber(128, 2048, 'Pixels on a side of the picture.').default(768),
  spores: wholeNumber(0, 200, 'How many land on the dish by chance.').default(12),
});
export type SimulationOptions = z.input<typeof simulationSchema>;

interface Spore {
  readonly x: number;
  readonly y: number;
  readonly strain: number;
  readonly hour: number;
}

/** As in real dishes, nothing shows at first. */
const [FIRST_GERMINATION, GERMINATION_SPAN] = [14, 44];

export class SimulatedDish {
  hours: number = 0;
  private readonly growth: Growth;
  private readonly spores: Spore[] = [];
  private tips: Tip[] = [];

  constructor({ seed, size, spores }: z.output<typeof simulationSchema>) {
    const count = size * size;
    const window = { spacing: 1 / size, west: 0, north: size, columns: size, rows: size };
    this.growth = {
      seed,
      size,
      agar: new Agar(),
      strains: new Uint8Array(count),
      mass: new Float32Array(count),
      born: new Float32Array(count),
      filling: new Float32Array(count),
      grain: noiseGrid(window, { seed: seedFor(seed, 'grain'), wavelength: 0.035, octaves: 4, gain: 0.75 }).data,
      front: [],
    };
    const draw = seedFor(seed, 'spores');
    for (let index = 0; index < spores; index++) {
      // Of a few places, the one furthest from the spores so far, so that each has room to show its form.
      const places = [0, 1, 2].map((attempt) => {
        const [angle, away] = [
          TAU * random(draw, index, 2 * attempt),
          0.88 * FLOOR * Math.sqrt(random(draw, index, 2 * attempt + 1)),
        ];
        const [x, y] = [0.5 + away * cos(angle), 0.5 + away * sin(angle)];
        return { x, y, room: Math.min(1, ...this.spores.map((other) => hypot(other.x - x, other.y - y))) };
      });
      const [{ x, y }] = places.sort((a, b) => b.room - a.room);
      this.spores.push({
        x,
        y,
        strain: (index + 3) % STRAIN_LIST.length,
        hour: Math.round(FIRST_GERMINATION + GERMINATION_SPAN * random(draw, index, 9) * Math.min(1, index / 5)),
      });
    }
  }

  /** The spot is in shares of the picture's side. */
  act(action: Action['action'], spot: AgarSpot, name?: StrainName): void {
    const strain = name ? STRAIN_NAMES.indexOf(name) : hash(this.growth.seed, this.spores.length) % STRAIN_LIST.length;
    if (action === 'seed') this.spores.push({ x: spot.x, y: spot.y, strain, hour: this.hours });
    else this.growth.agar.treat(action, spot);
  }

  grow(hours: number): void {
    const { growth } = this;
    for (const end = this.hours + hours; this.hours < end; this.hours++) {
      growth.agar.passHour();
      for (const spore of this.spores) if (spore.hour === this.hours) this.germinate(spore);
      spreadFronts(growth, this.hours);
      this.tips = advanceTips(growth, this.tips, this.hours);
      thicken(growth, this.hours);
    }
  }

  /** As a flatbed would see it, with the word SIMULATED in a corner. */
  picture(): RgbImage & { readonly samples: Uint8Array } {
    return paintDish(this.growth, this.hours);
  }

  private germinate({ x, y, strain }: Spore): void {
    const { size, strains, mass, born, front } = this.growth;
    const cell = Math.floor(y * size) * size + Math.floor(x * size);
    if (!isOnFloor(x, y) || strains[cell] !== 0) return;
    [strains[cell], mass[cell], born[cell]] = [strain + 1, 0.1, this.hours];
    if (STRAIN_LIST[strain].habit === 'front') front.push(cell);
    else this.tips.push(...sprout(x, y, strain, hash(this.growth.seed, cell)));
  }
}
