import type { Box } from '../core/geometry.js';
import { crowdedFault, MAX_AREA_INSTANCES, refuseCrowded } from './area-limit.js';
import { faceRoads, instancesOf, type Placed, placedIn, repeated, repeatedAreas } from './arrangement.js';
import { Darts } from './darts.js';
import type { HabitatLayers, HabitatTiles } from './habitat.js';
import { InstanceList, type Instances } from './instances.js';
import { Looks } from './looks.js';
import { admission, Neighbours } from './neighbours.js';
import { RECORD } from './record.js';
import type { Rules } from './rules.js';
import { Spot } from './spot.js';
import type { Trace } from './trace.js';
import { forEachDart } from './walk.js';

const { ASSET, BITS, HUNDREDTHS, SCALE, X, Y } = RECORD;

/** For each class, the share of its darts that are kept, the earliest first: 1 for full density. */
export type Cuts = readonly number[];

/** The instances of locked areas, of the classes with a cut above 0. With `isFull`, no budget thins them. */
export type Kept = (bounds: Box, cuts: Cuts, isFull: boolean) => Placed[];

/** Places a world's assets, for any area and in any order. */
export class Placer {
  readonly land: HabitatLayers;
  readonly spot: Spot;
  readonly layers: readonly Darts[];

  constructor(
    readonly rules: Rules,
    habitat: HabitatTiles,
    private readonly trace: Trace,
    readonly kept?: Kept,
    /** One of the same world, whose memory this one clears and takes over. */
    earlier?: Placer,
  ) {
    const spot = new Spot(habitat);
    this.land = habitat.land;
    const placed: Neighbours[] = [];
    for (const [index, layer] of rules.layers.entries()) {
      const [admits, records] = [admission(layer, placed, rules), earlier?.layers[index].records.fill(0)];
      placed.push(new Neighbours(new Darts(layer, rules, this.land.size, spot, admits, trace, records)));
    }
    this.spot = spot;
    this.layers = placed.map(({ darts }) => darts);
  }

  /** The instances with west <= x < east and south <= y < north. Their z is 0 until they are seated. */
  place(bounds: Box, cuts: Cuts, isFull: boolean = false): Instances {
    const { arrangement } = this.land;
    const parts = arrangement?.symmetry ? repeatedAreas(arrangement.symmetry, bounds) : [bounds];
    refuseCrowded(
      this.layers,
      parts.filter((part) => part !== null),
      cuts,
    );
    if (!arrangement) return this.throwIn(bounds, cuts);
    const own = (part: Box): Instances => faceRoads(this.throwIn(part, cuts), arrangement, this.rules.assets);
    const { symmetry } = arrangement;
    if (!symmetry && !this.kept) return own(bounds);
    const placed = symmetry ? repeated(symmetry, bounds, own) : placedIn(own(bounds));
    return instancesOf(placed.concat(this.kept?.(bounds, cuts, isFull) ?? []));
  }

  private throwIn(bounds: Box, cuts: Cuts): Instances {
    const list = new InstanceList();
    const looks = new Looks(this.rules.assets, this.spot, this.trace);
    for (const corner of [0, 2]) this.trace.add(bounds[corner] * HUNDREDTHS, bounds[corner + 1] * HUNDREDTHS, 0);
    for (const darts of this.layers) {
      const { records, layer } = darts;
      forEachDart(darts, bounds, cuts[layer.class], (column, row) => {
        const at = darts.landed(column, row);
        if (at < 0) return;
        const x = records[at + X] / HUNDREDTHS;
        const y = records[at + Y] / HUNDREDTHS;
        const isInside = x >= bounds[0] && y >= bounds[1] && x < bounds[2] && y < bounds[3];
        if (!isInside || darts.standing(column, row) < 0) return;
        looks.choose(records[at + ASSET], x, y, records[at + SCALE] / HUNDREDTHS, records[at + BITS]);
        list.add(records, at, looks.variant, looks.yaw);
        if (list.count > MAX_AREA_INSTANCES) throw crowdedFault();
      });
    }
    return list.finish();
  }
}
