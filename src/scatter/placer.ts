import { InputError } from '../core/errors.js';
import { faceRoads, instancesOf, type Placed, placedIn, repeated } from './arrangement.js';
import type { Bounds } from './clearings.js';
import { Darts, MEMORY_SIDE } from './darts.js';
import { type GroundReader, Habitat, type Land } from './habitat.js';
import { InstanceList, type Instances, MAX_WINDOW_INSTANCES } from './instances.js';
import { admission, Neighbours } from './neighbours.js';
import { cellHash } from './patterns.js';
import { RECORD } from './record.js';
import type { Rules } from './rules.js';
import { Spot } from './spot.js';
import { luckOf } from './throw.js';

const { HUNDREDTHS, X, Y } = RECORD;

/** For each class, the share of its darts that are kept, the earliest first: 1 for full density. */
export type Cuts = readonly number[];

/** The instances of locked areas, of the classes with a cut above 0. With `isFull`, no budget thins them. */
export type Kept = (bounds: Bounds, cuts: Cuts, isFull: boolean) => Placed[];

/** A window that would throw more is refused before any work. */
const MAX_WINDOW_DARTS = 250_000_000;
/** Below this cut, darts are too far apart to share neighbours, and are found by their turns. */
const SPARSE = 0.1;
/** Cells are visited in bands this wide, so that their neighbours stay in memory. */
const BAND = MEMORY_SIDE / 2;
const PATCH = 16;

/** Visits the cells of a patch whose darts can land. On barren ground those are few, and are found without reading it. */
function visitPatch(
  { lattice, layer: { cell, seed }, thrower }: Darts,
  cells: Bounds,
  lastRank: number,
  visit: (column: number, row: number) => void,
): void {
  const [left, bottom, right, top] = cells;
  const slack = 2 / HUNDREDTHS;
  const ceiling = thrower.ceilingWithin([
    left * cell - slack,
    bottom * cell - slack,
    (right + 1) * cell,
    (top + 1) * cell,
  ]);
  for (let row = bottom; row <= top && ceiling > 0; row++) {
    for (let column = left; column <= right; column++) {
      if (luckOf(cellHash(seed, column, row)) >= ceiling) continue;
      if (lastRank >= lattice.turns || lattice.rankOf(column, row) < lastRank) visit(column, row);
    }
  }
}

/** Places a world's assets, for any area and in any order. */
export class Placer {
  readonly spot: Spot;
  readonly layers: readonly Darts[];

  constructor(
    readonly rules: Rules,
    readonly land: Land,
    read: GroundReader,
    readonly kept?: Kept,
  ) {
    const spot = new Spot(new Habitat(land, rules.clearings, read));
    const placed: Neighbours[] = [];
    for (const layer of rules.layers)
      placed.push(new Neighbours(new Darts(layer, rules, land.size, spot, admission(layer, placed, rules))));
    this.spot = spot;
    this.layers = placed.map(({ darts }) => darts);
  }

  /** The instances with west <= x < east and south <= y < north. Their z is 0 until they are seated. */
  place(bounds: Bounds, cuts: Cuts, isFull: boolean = false): Instances {
    const { arrangement } = this.land;
    if (!arrangement) return this.throwIn(bounds, cuts);
    const own = (part: Bounds): Instances => faceRoads(this.throwIn(part, cuts), arrangement, this.rules.assets);
    const { symmetry } = arrangement;
    if (!symmetry && !this.kept) return own(bounds);
    const placed = symmetry ? repeated(symmetry, bounds, own) : placedIn(own(bounds));
    return instancesOf(placed.concat(this.kept?.(bounds, cuts, isFull) ?? []));
  }

  private throwIn(bounds: Bounds, cuts: Cuts): Instances {
    const [width, height] = this.land.size.map(
      (side, axis) => Math.min(bounds[axis + 2], side) - Math.max(bounds[axis], 0),
    );
    const list = new InstanceList();
    const layers = width > 0 && height > 0 ? this.layers.filter(({ layer }) => cuts[layer.class] > 0) : [];
    const refuse = (): never => {
      throw new InputError(
        `an area holds at most ${MAX_WINDOW_INSTANCES} instances, but ${Math.round(width)} x ${Math.round(height)} m would have more. Ask for less ground or fewer classes, or set scatter.budget.`,
      );
    };
    const darts = layers.reduce(
      (sum, { layer }) => sum + (cuts[layer.class] * width * height) / (layer.cell * layer.cell),
      0,
    );
    if (darts > MAX_WINDOW_DARTS) refuse();
    for (const layer of layers) {
      const { records } = layer;
      this.forEachDart(layer, bounds, cuts[layer.layer.class], (column, row) => {
        const at = layer.standing(column, row);
        if (at < 0) return;
        const x = records[at + X] / HUNDREDTHS;
        const y = records[at + Y] / HUNDREDTHS;
        if (x >= bounds[0] && y >= bounds[1] && x < bounds[2] && y < bounds[3]) list.add(records, at);
        if (list.count > MAX_WINDOW_INSTANCES) refuse();
      });
    }
    return list.finish(this.rules.assets);
  }

  private forEachDart(darts: Darts, bounds: Bounds, cut: number, visit: (column: number, row: number) => void): void {
    const { lattice, layer } = darts;
    const { bits } = lattice;
    const lastRank = cut * lattice.turns;
    const [west, south] = [bounds[0], bounds[1]].map((edge) => Math.max(0, Math.floor(edge / layer.cell)));
    // A position is rounded down to a centimetre, so it may lie just outside its cell.
    const east = Math.min(lattice.columns - 1, Math.floor((bounds[2] + 1 / HUNDREDTHS) / layer.cell));
    const north = Math.min(lattice.rows - 1, Math.floor((bounds[3] + 1 / HUNDREDTHS) / layer.cell));
    for (let blockRow = south >> bits; blockRow <= north >> bits; blockRow++) {
      for (let blockColumn = west >> bits; blockColumn <= east >> bits; blockColumn++) {
        const left = Math.max(west, blockColumn << bits);
        const right = Math.min(east, ((blockColumn + 1) << bits) - 1);
        const bottom = Math.max(south, blockRow << bits);
        const top = Math.min(north, ((blockRow + 1) << bits) - 1);
        if (cut < SPARSE && lastRank < (right - left + 1) * (top - bottom + 1)) {
          const delay = lattice.delayOf(blockColumn, blockRow);
          for (let turn = 0; turn + delay < lastRank; turn++) {
            lattice.find(blockColumn, blockRow, turn);
            const { column, row } = lattice;
            if (column >= left && column <= right && row >= bottom && row <= top) visit(column, row);
          }
          continue;
        }
        for (let band = left; band <= right; band += BAND) {
          for (let row = bottom; row <= top; row += PATCH) {
            for (let column = band; column <= Math.min(right, band + BAND - 1); column += PATCH)
              visitPatch(
                darts,
                [column, row, Math.min(right, column + PATCH - 1), Math.min(top, row + PATCH - 1)],
                lastRank,
                visit,
              );
          }
        }
      }
    }
  }
}
