import type { Box } from '../core/geometry.js';
import type { Size } from '../core/window.js';
import { ceilingWithin } from './ceiling.js';
import { type Cells, Lattice } from './lattice.js';
import type { ScatterLayer } from './layers.js';
import { cellHash, high, low } from './patterns.js';
import { RECORD } from './record.js';
import type { Rules } from './rules.js';
import type { Spot } from './spot.js';
import { Thrower } from './throw.js';
import type { Trace } from './trace.js';

const { COLUMN, ROW, X, Y, ASSET, SCALE, BITS, STATE, HUNDREDTHS } = RECORD;
const [UNKNOWN, EMPTY, LANDED, STANDING] = [0, 1, 2, 3];
const EARLY = 0.1;
/** An x that is near no dart. */
const NOWHERE = -1_000_000_000;
const RECORD_BITS = 3;
/** Records lie on a torus of two to this power a side; one that is overwritten is worked out again. */
const MEMORY_BITS = 8;
const MEMORY_MASK = (1 << MEMORY_BITS) - 1;
export const MEMORY_SIDE: number = 1 << MEMORY_BITS;

/** Whether the layers placed before leave room for a dart, given as x, y, asset, scale and hash. */
export type Admits = (x: number, y: number, asset: number, scale: number, bits: number) => boolean;

/**
 * One layer's darts. A dart stands unless it meets a standing one that was thrown before it. That is asked from dart to
 * earlier dart, so any cell gives the answer of throwing the whole world in order, and reads only a few cells round it.
 */
export class Darts {
  readonly lattice: Lattice;
  readonly thrower: Thrower;
  /** For each asset, the widest gap that it keeps within this layer, in centimetres. */
  private readonly reaches: Float64Array;
  /** A stack of the earlier darts that those under way meet: column, row and rank. */
  private rivals: Float64Array = new Float64Array(3 * 256);
  private rivalsEnd: number = 0;
  /** Cells to a centimetre. */
  private readonly perUnit: number;

  constructor(
    readonly layer: ScatterLayer,
    private readonly rules: Rules,
    private readonly size: Size,
    private readonly spot: Spot,
    readonly admits: Admits,
    readonly trace: Trace,
    readonly records: Int32Array = new Int32Array(1 << (2 * MEMORY_BITS + RECORD_BITS)),
  ) {
    const count = rules.assets.length;
    this.lattice = new Lattice(layer.seed, layer.cell, size);
    this.thrower = new Thrower(layer, rules.assets, spot);
    this.perUnit = 1 / (layer.cell * HUNDREDTHS);
    this.reaches = new Float64Array(count);
    for (const a of layer.assets)
      this.reaches[a] = 1 + HUNDREDTHS * Math.max(...layer.assets.map((b) => rules.gaps[a * count + b]));
  }

  /** The place in `records` of a cell's dart if it may yet stand, or -1. It asks no other dart. */
  landed(column: number, row: number): number {
    const at = this.load(column, row);
    return this.records[at + STATE] === EMPTY ? -1 : at;
  }

  /** The place in `records` of a cell's standing dart, or -1. It is good until the next call. */
  standing(column: number, row: number): number {
    const { records } = this;
    let at = this.load(column, row);
    if (records[at + STATE] === LANDED) {
      const stands = this.settle(column, row, at);
      at = this.load(column, row);
      records[at + STATE] = stands ? STANDING : EMPTY;
      if (!stands) records[at + X] = NOWHERE;
    }
    return records[at + STATE] === STANDING ? at : -1;
  }

  /** The place in `records` of a cell's dart if the ground suits it, or -1. The thrower then describes it. */
  rethrow(column: number, row: number): number {
    const at = this.load(column, row);
    return this.write(column, row, at) ? at : -1;
  }

  /** No dart of these cells lands unless its luck is below this. */
  ceilingOver([left, bottom, right, top]: Cells): number {
    const { cell } = this.layer;
    // A position is rounded down to a centimetre, so it may lie just outside its cell.
    const slack = 2 / HUNDREDTHS;
    const bounds: Box = [left * cell - slack, bottom * cell - slack, (right + 1) * cell, (top + 1) * cell];
    return ceilingWithin(this.layer, this.rules.assets, this.spot.habitat, bounds);
  }

  private load(column: number, row: number): number {
    const { records } = this;
    const at = (((row & MEMORY_MASK) << MEMORY_BITS) | (column & MEMORY_MASK)) << RECORD_BITS;
    if (records[at + COLUMN] !== column || records[at + ROW] !== row || records[at + STATE] === UNKNOWN)
      this.write(column, row, at);
    return at;
  }

  private write(column: number, row: number, at: number): boolean {
    const { records, size, thrower } = this;
    const bits = cellHash(this.layer.seed, column, row);
    const x = ((column + high(bits)) * this.layer.cell * HUNDREDTHS) | 0;
    const y = ((row + low(bits)) * this.layer.cell * HUNDREDTHS) | 0;
    const isInside = x + 1 < size[0] * HUNDREDTHS && y + 1 < size[1] * HUNDREDTHS;
    const asset = isInside ? thrower.land(x / HUNDREDTHS, y / HUNDREDTHS, bits) : -1;
    records[at + COLUMN] = column;
    records[at + ROW] = row;
    records[at + STATE] = asset < 0 ? EMPTY : LANDED;
    records[at + X] = asset < 0 ? NOWHERE : x;
    if (asset < 0) return false;
    records[at + Y] = y;
    records[at + ASSET] = asset;
    records[at + SCALE] = (thrower.scale * HUNDREDTHS + 0.5) | 0 || 1;
    records[at + BITS] = bits;
    return true;
  }

  private settle(column: number, row: number, at: number): boolean {
    const { records } = this;
    const x = records[at + X];
    const y = records[at + Y];
    const asset = records[at + ASSET];
    if (!this.admits(x, y, asset, records[at + SCALE], records[at + BITS])) return false;
    this.trace.add(x, y, this.reaches[asset]);
    const first = this.rivalsEnd;
    let stands = this.gatherRivals(column, row, x, y, asset);
    const end = this.rivalsEnd;
    for (let next = first; stands && next < end; next += 3) {
      const { rivals } = this;
      // The earliest rival is the likeliest to stand, and the quickest to settle.
      let earliest = next;
      for (let other = next + 3; other < end; other += 3)
        if (rivals[other + 2] < rivals[earliest + 2]) earliest = other;
      const rivalColumn = rivals[earliest];
      const rivalRow = rivals[earliest + 1];
      for (let field = 0; field < 3; field++) rivals[earliest + field] = rivals[next + field];
      stands = this.standing(rivalColumn | 0, rivalRow | 0) < 0;
    }
    this.rivalsEnd = first;
    return stands;
  }

  /** False as soon as it meets one that is known to stand. */
  private gatherRivals(column: number, row: number, x: number, y: number, asset: number): boolean {
    const { lattice, records, perUnit } = this;
    const { gaps, assets } = this.rules;
    const reach = this.reaches[asset];
    const west = Math.max(0, ((x - reach) * perUnit) | 0);
    const east = Math.min(lattice.columns - 1, ((x + reach) * perUnit) | 0);
    const north = Math.min(lattice.rows - 1, ((y + reach) * perUnit) | 0);
    const rank = lattice.rankOf(column, row);
    // Few darts are earlier than an early one, so it asks for a cell's rank before it has the cell worked out.
    const isEarly = rank < EARLY * lattice.turns;
    for (let otherRow = Math.max(0, ((y - reach) * perUnit) | 0); otherRow <= north; otherRow++) {
      for (let otherColumn = west; otherColumn <= east; otherColumn++) {
        if (isEarly && lattice.rankOf(otherColumn, otherRow) >= rank) continue;
        const other = this.load(otherColumn, otherRow);
        const dx = records[other + X] - x;
        const dy = records[other + Y] - y;
        const squared = dx * dx + dy * dy;
        if (squared >= reach * reach) continue;
        const gap = gaps[asset * assets.length + records[other + ASSET]] * HUNDREDTHS;
        if (squared >= gap * gap || (otherColumn === column && otherRow === row)) continue;
        if (records[other + STATE] === STANDING) return false;
        const otherRank = lattice.rankOf(otherColumn, otherRow);
        if (otherRank < rank) this.meet(otherColumn, otherRow, otherRank);
      }
    }
    return true;
  }

  private meet(column: number, row: number, rank: number): void {
    if (this.rivalsEnd === this.rivals.length) {
      const larger = new Float64Array(2 * this.rivalsEnd);
      larger.set(this.rivals);
      this.rivals = larger;
    }
    this.rivals[this.rivalsEnd++] = column;
    this.rivals[this.rivalsEnd++] = row;
    this.rivals[this.rivalsEnd++] = rank;
  }
}
