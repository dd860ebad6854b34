import { hash } from '../core/hash.js';
import type { Size } from '../core/window.js';

/** The first column and row of a rectangle of cells, and the last. */
export type Cells = readonly [number, number, number, number];

const BLOCKS_A_SIDE = 24;
const ROUNDS = 4;

function stir(value: number, key: number, round: number): number {
  const x = Math.imul(value + key + Math.imul(round, 0x3c6ef372), 0x7feb352d);
  return Math.imul(x ^ (x >>> 15), 0x846ca68b) >>> 17;
}

/**
 * The order in which a layer's darts are thrown. The cells of each square block are shuffled by a small Feistel cipher,
 * so a cell gives its turn and a turn its cell: the first few darts of a vast world are found without visiting the rest.
 */
export class Lattice {
  readonly columns: number;
  readonly rows: number;
  /** A block's side is two to this power. */
  readonly bits: number = 3;
  /** The darts in a block. */
  readonly turns: number;
  /** Set by `find`. */
  column: number = 0;
  row: number = 0;
  private readonly mask: number;
  private readonly keys: Int32Array;
  private readonly blocksAcross: number;

  constructor(seed: number, cell: number, size: Size) {
    this.columns = Math.ceil(size[0] / cell);
    this.rows = Math.ceil(size[1] / cell);
    while (this.bits < 15 && BLOCKS_A_SIDE << this.bits < Math.max(this.columns, this.rows)) this.bits++;
    this.turns = 1 << (2 * this.bits);
    this.mask = (1 << this.bits) - 1;
    const across = ((this.columns - 1) >> this.bits) + 1;
    this.blocksAcross = across;
    this.keys = new Int32Array(across * (((this.rows - 1) >> this.bits) + 1)).map((_, block) =>
      hash(seed, block % across, Math.floor(block / across)),
    );
  }

  /** From 0 up to 1: what a block adds to its darts' turns, so that no two darts are thrown at once. */
  delayOf(blockColumn: number, blockRow: number): number {
    return (this.keys[blockRow * this.blocksAcross + blockColumn] >>> 0) / 4294967296;
  }

  /** A cell's turn, with its block's delay. */
  rankOf(column: number, row: number): number {
    const { bits, mask } = this;
    const key = this.keys[(row >> bits) * this.blocksAcross + (column >> bits)];
    let high = column & mask;
    let low = row & mask;
    for (let round = 0; round < ROUNDS; round += 2) {
      high ^= stir(low, key, round) & mask;
      low ^= stir(high, key, round + 1) & mask;
    }
    return ((high << bits) | low) + (key >>> 0) / 4294967296;
  }

  /** Sets `column` and `row` to the cell that has this turn in a block. It may lie beyond the world. */
  find(blockColumn: number, blockRow: number, turn: number): void {
    const { bits, mask } = this;
    const key = this.keys[blockRow * this.blocksAcross + blockColumn];
    let high = turn >> bits;
    let low = turn & mask;
    for (let round = ROUNDS - 2; round >= 0; round -= 2) {
      low ^= stir(high, key, round + 1) & mask;
      high ^= stir(low, key, round) & mask;
    }
    this.column = (blockColumn << bits) + high;
    this.row = (blockRow << bits) + low;
  }
}
