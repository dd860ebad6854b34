/** How far a route keeps from its own earlier stretches. Lengths are in cells. */
export interface RouteClearance {
  /** Between two centre lines at one height. */
  readonly gap: number;
  /** Between two at different heights: this, and `wall` more for each metre. */
  readonly bed: number;
  readonly wall: number;
}

/** A step is tested at three places, so one that crosses another comes at least this near. */
const CROSSING = 0.65;
const LONGEST_STEP = 3.7;
/** Round a bend, two places can be no farther apart than this share of the way between them. */
const BEND = 0.6;
/** Legs that lie this many gaps apart have natural ground between them, however steep. */
const WIDEST = 3;

/** The way by which a search came to each state, so that it can keep a route from crossing or crowding itself. */
export class Trail {
  readonly before: Int32Array;
  private readonly lengths: Float32Array;
  private readonly depths: Int32Array;
  /** Myers' jump pointers, which reach any earlier state in a logarithmic number of hops. */
  private readonly jumps: Int32Array;
  private readonly xs: Uint16Array;
  private readonly ys: Uint16Array;
  private readonly near: number[] = [];
  private readonly gap: number;
  private state: number = 0;

  constructor(
    private readonly beds: Float32Array,
    private readonly spacingRule: RouteClearance,
  ) {
    const count = beds.length;
    [this.before, this.depths, this.jumps] = [0, 1, 2].map(() => new Int32Array(count));
    [this.xs, this.ys] = [0, 1].map(() => new Uint16Array(count));
    this.lengths = new Float32Array(count);
    this.gap = Math.max(spacingRule.gap, CROSSING);
  }

  /** Makes a settled state the end of the trail, and gathers the earlier steps that its next one could come near. */
  arrive(state: number, x: number, y: number): void {
    const { before, lengths, depths, jumps, xs, ys, near } = this;
    const last = before[state];
    this.state = state;
    xs[state] = x;
    ys[state] = y;
    near.length = 0;
    if (last < 0) {
      jumps[state] = state;
      return;
    }
    const hop = jumps[last];
    jumps[state] = depths[last] - depths[hop] === depths[hop] - depths[jumps[hop]] ? jumps[hop] : last;
    depths[state] = depths[last] + 1;
    lengths[state] = lengths[last] + this.away(last, x, y);
    const reach = 2 * LONGEST_STEP + WIDEST * this.gap;
    for (let old = last; before[old] >= 0; ) {
      const away = this.away(old, x, y);
      const spare = away - reach;
      if (spare < 0 && away < 2 * LONGEST_STEP + this.wanted(old, this.beds[state])) near.push(old);
      old = lengths[old] - lengths[jumps[old]] < spare ? jumps[old] : before[old];
    }
  }

  /** Whether a step from the end of the trail, to a bed of this height, keeps clear of the rest. */
  allows(across: number, down: number, run: number, bed: number): boolean {
    const { before, lengths, xs, ys, state } = this;
    for (const old of this.near) {
      const wanted = this.wanted(old, bed);
      const [dx, dy] = [xs[before[old]] - xs[old], ys[before[old]] - ys[old]];
      for (let third = 1; third <= 3; third++) {
        const x = xs[state] + (third / 3) * across - xs[old];
        const y = ys[state] + (third / 3) * down - ys[old];
        const share = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
        const least = Math.min(wanted, BEND * (lengths[state] + (third / 3) * run - lengths[old]));
        if ((x - share * dx) * (x - share * dx) + (y - share * dy) * (y - share * dy) < least * least) return false;
      }
    }
    return true;
  }

  private away(state: number, x: number, y: number): number {
    return Math.sqrt((this.xs[state] - x) * (this.xs[state] - x) + (this.ys[state] - y) * (this.ys[state] - y));
  }

  private wanted(old: number, bed: number): number {
    const { gap, spacingRule } = this;
    return Math.max(gap, Math.min(WIDEST * gap, spacingRule.bed + spacingRule.wall * Math.abs(bed - this.beds[old])));
  }
}
