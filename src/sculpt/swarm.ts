import type { Point } from '../core/geometry.js';
import { hash, random } from '../core/hash.js';
import { cos, hypot, lerp, sin, TAU } from '../core/maths.js';
import { type Lead, SPEED, USUAL_STEPS, wave } from './steering.js';
import { CELLS, isShaping, type ResolvedStroke } from './stroke.js';

/** Agents that keep together behind one of their number. */
interface Band {
  readonly seed: number;
  readonly leader: number;
  readonly followers: number[];
  /** How many partings lie between it and the main band. */
  readonly order: number;
  /** Load lost per cell. */
  readonly fall: number;
  heading: number;
  load: number;
  travelled: number;
  partings: number;
  nextParting: number;
}

/** Values per mark: east and north in cells, and the load left there. */
export const MARK: number = 3;
const LAST_ORDER = 3;
const FASTEST = 5;
const ARMS = 5;

/** Load lost per cell away from an agent: the slope of the flanks. */
export function flankOf(stroke: ResolvedStroke): number {
  return 1 / ((isShaping(stroke) ? 0.78 : 0.95) * CELLS);
}

/**
 * The main band follows the steering and lays the crest. Bands part from it to either side, and from those in turn, each
 * losing its load more slowly than a flank falls, so that they leave spurs. A spent band flies back to the main one.
 */
export class Swarm {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  private readonly eastward: Float64Array;
  private readonly northward: Float64Array;
  private readonly main: Band;
  private readonly flank: number;
  private branches: Band[] = [];
  private marks: number[] = [];
  private steps: number = 0;

  constructor(
    private readonly stroke: ResolvedStroke,
    [x, y]: Point,
  ) {
    [this.xs, this.ys, this.eastward, this.northward] = [x, y, 0, 0].map((value) =>
      new Float64Array(stroke.swarm).fill(value),
    );
    this.flank = flankOf(stroke);
    const followers = Array.from({ length: stroke.swarm - 1 }, (_, i) => i + 1);
    const unmoved = { heading: 0, load: 0, travelled: 0, partings: 0, nextParting: 4 };
    this.main = { seed: stroke.seed, leader: 0, followers, order: 0, fall: 0, ...unmoved };
  }

  get isOut(): boolean {
    return this.branches.length > 0;
  }

  /** Moves every agent once, and gives the marks that they left. Without a lead, the bands that are out run on. */
  step(lead: Lead | null): number[] {
    this.marks = [];
    const running = this.branches;
    this.branches = [];
    for (const band of running) this.runOn(band);
    if (lead) this.follow(lead);
    if (this.steps > 0) for (const band of [this.main, ...this.branches]) this.flock(band);
    this.steps++;
    return this.marks;
  }

  private follow({ x, y, heading, load, isLast }: Lead): void {
    const { main, stroke, steps } = this;
    if (steps === 0) [this.xs[0], this.ys[0], main.load] = [x, y, load];
    main.heading = heading;
    // A crest zigzags between the hollows that eat into it from either side.
    const isCrest = stroke.action === 'raise' && stroke.brush !== 'grow' && steps > 0 && !isLast;
    const jog = isCrest ? 1.5 * wave(main.seed, 13, steps / 1.7) : 0;
    this.move(main, x - jog * sin(heading), y + jog * cos(heading), load);
    const fan = (count: number, from: number, span: number): void => {
      for (let arm = 0; arm < count; arm++) {
        const turn = from + (span * (arm + 0.2 + 0.6 * random(main.seed, steps, 20 + arm))) / count;
        this.part(main, turn, stroke.brush === 'grow' ? 1 / (count - arm + 0.3) : 1 / 8);
      }
    };
    if (stroke.brush === 'grow' ? steps === 1 : steps === 0 && isLast) fan(ARMS, 0, TAU);
    else if (stroke.brush === 'grow') return;
    else if (steps === 0) fan(2, TAU / 3, TAU / 3);
    else if (isLast) fan(2, -TAU / 6, TAU / 3);
    else this.partIfDue(main);
  }

  private runOn(band: Band): void {
    const { stroke } = this;
    const speed = stroke.brush === 'grow' ? (1.6 * CELLS) / USUAL_STEPS : SPEED;
    const heading = band.heading + (1.1 - 0.8 * stroke.cohesion) * wave(band.seed, 8, band.travelled / 4);
    const [x, y] = [this.xs[band.leader] + speed * cos(heading), this.ys[band.leader] + speed * sin(heading)];
    this.move(band, x, y, band.load - speed * band.fall * (1 + 0.7 * wave(band.seed, 9, band.travelled / 3)));
    if (band.load > 0.05) {
      this.branches.push(band);
      this.partIfDue(band);
    } else this.main.followers.push(band.leader, ...band.followers);
  }

  private move(band: Band, x: number, y: number, load: number): void {
    const { xs, ys } = this;
    const { leader } = band;
    [this.eastward[leader], this.northward[leader]] = [x - xs[leader], y - ys[leader]];
    const apart = hypot(x - xs[leader], y - ys[leader]);
    const count = Math.max(1, Math.ceil(1.5 * apart));
    for (let i = 1; i <= count; i++)
      this.marks.push(lerp(xs[leader], x, i / count), lerp(ys[leader], y, i / count), lerp(band.load, load, i / count));
    [xs[leader], ys[leader], band.load] = [x, y, load];
    band.travelled += apart;
  }

  private partIfDue(band: Band): void {
    if (band.travelled < band.nextParting || band.order === LAST_ORDER || band.load < 0.25) return;
    const chance = (salt: number): number => random(band.seed, band.partings, salt);
    const side = (band.partings + band.seed) % 2 ? 1 : -1;
    band.nextParting = band.travelled + (band.order ? 2.5 + 3 * chance(10) : 3 + 6 * chance(10));
    this.part(band, side * (band.order ? 0.7 + 0.4 * chance(11) : 1.05 + 0.8 * chance(11)), band.order ? 0.4 : 0.2);
  }

  /** Sends off a share of a band's followers, nearest first. */
  private part(parent: Band, turn: number, share: number): void {
    const { xs, ys } = this;
    const away = (agent: number): number => hypot(xs[agent] - xs[parent.leader], ys[agent] - ys[parent.leader]);
    const seed = hash(parent.seed, parent.partings++, 12);
    parent.followers.sort((a, b) => away(a) - away(b) || a - b);
    const [leader, ...followers] = parent.followers.splice(0, Math.ceil(share * parent.followers.length));
    if (leader === undefined) return;
    // A spur grows out of the crest, wherever its leader had strayed to.
    [xs[leader], ys[leader]] = [xs[parent.leader], ys[parent.leader]];
    const ease = isShaping(this.stroke) ? 0.47 + 0.08 * parent.order + 0.17 * random(seed, 0) : 0.9;
    this.branches.push({
      seed,
      leader,
      followers,
      order: parent.order + 1,
      fall: this.flank * ease,
      heading: parent.heading + turn,
      load: parent.load - 0.02,
      travelled: 0,
      partings: 0,
      nextParting: 2.5 + 3 * random(seed, 1),
    });
  }

  /** Followers match their leader's speed, draw towards it, keep off one another, and leave crags where they stray. */
  private flock({ leader, followers, load }: Band): void {
    const { xs, ys, eastward, northward, stroke, steps } = this;
    const [draw, whim] = [0.08 + 0.3 * stroke.cohesion, 2.6 - 1.8 * stroke.cohesion];
    for (const [index, agent] of followers.entries()) {
      const other = index > 0 ? followers[index - 1] : leader;
      const [offX, offY] = [xs[agent] - xs[other], ys[agent] - ys[other]];
      const shove = 0.4 / (0.3 + offX * offX + offY * offY);
      const luck = hash(stroke.seed, steps, agent + 64);
      const east =
        lerp(eastward[agent], eastward[leader], 0.5) +
        draw * (xs[leader] - eastward[leader] - xs[agent]) +
        shove * offX +
        whim * ((luck & 1023) / 1023 - 0.5);
      const north =
        lerp(northward[agent], northward[leader], 0.5) +
        draw * (ys[leader] - northward[leader] - ys[agent]) +
        shove * offY +
        whim * (((luck >>> 10) & 1023) / 1023 - 0.5);
      const brake = Math.min(1, FASTEST / hypot(east, north));
      eastward[agent] = brake * east;
      northward[agent] = brake * north;
      xs[agent] += brake * east;
      ys[agent] += brake * north;
      const away = hypot(xs[agent] - xs[leader], ys[agent] - ys[leader]);
      // Most leave less than the flank already has, or a large swarm would fill its own gullies.
      const boldness = (luck >>> 20) / 4096;
      if (away < 0.3 * CELLS) this.marks.push(xs[agent], ys[agent], load - away * this.flank * (1.6 - 0.75 * boldness));
    }
  }
}
