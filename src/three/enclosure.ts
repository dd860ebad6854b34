import { smoothstep, TAU } from '../core/maths.js';

const SECTORS = 8;
/** Trees hide what is beyond them if they are this many metres tall, and within this many of the eye. */
const [LEAST_HEIGHT, REACH] = [10, 50];
/** The trees that close a sector, each counted by its nearness. */
const CLOSING_TREES = 1.2;

/** How far trees close round the eye. The forest's paint cannot tell, since snow hides it. */
export class Enclosure {
  private readonly sectors = new Float32Array(SECTORS);

  /** From 0, with a view out to any side as at a wood's edge, to 1. */
  get share(): number {
    const closed = this.sectors.reduce((sum, trees) => sum + Math.min(1, trees / CLOSING_TREES), 0);
    return smoothstep(0.65, 0.87, closed / SECTORS);
  }

  clear(): void {
    this.sectors.fill(0);
  }

  /** Adds a plant by its offset from the eye and its height, in metres. */
  add(x: number, y: number, z: number, height: number): void {
    if (height < LEAST_HEIGHT) return;
    const nearness = 1 - Math.sqrt(x * x + y * y + z * z) / REACH;
    if (nearness > 0) this.sectors[Math.floor(SECTORS * (1 + Math.atan2(z, x) / TAU)) % SECTORS] += nearness;
  }
}
