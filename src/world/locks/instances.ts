import { type Box, holds, shared } from '../../core/geometry.js';
import type { KeptInstances, Lock } from '../../level/locks/area.js';
import { instancesOf, type Placed, placedIn } from '../../scatter/arrangement.js';
import type { Instances } from '../../scatter/instances.js';
import type { Kept, Placer } from '../../scatter/placer.js';
import type { Rules } from '../../scatter/rules.js';

/** Instances with the names of only the assets that they have, in the order in which those first come. */
export function byName({ asset, variant, x, y, yaw, scale }: Instances, known: readonly string[]): KeptInstances {
  const used = [...new Set(asset)];
  const indices = new Map(used.map((own, index) => [own, index]));
  const names = used.map((own) => known[own]);
  return { names, asset: asset.map((own) => indices.get(own) as number), variant, x, y, yaw, scale };
}

export const NO_INSTANCES: KeptInstances = byName(instancesOf([]), []);

/** Whether every one of `some` is among `all`. */
export function areAmong(some: KeptInstances, all: KeptInstances): boolean {
  const rowsOf = ({ names, asset, variant, x, y, yaw, scale }: KeptInstances): string[] =>
    Array.from(asset, (own, i) => [names[own], variant[i], x[i], y[i], yaw[i], scale[i]].join());
  const rows = new Set(rowsOf(all));
  return rowsOf(some).every((row) => rows.has(row));
}

/** Those with west <= x < east and south <= y < north, of the assets that `indices` has a place for. */
function within(kept: KeptInstances, [west, south, east, north]: Box, indices: number[], rules: Rules): Placed[] {
  const { asset, variant, x, y, yaw, scale } = kept;
  let [first, beyond] = [0, y.length];
  while (first < beyond) {
    const middle = (first + beyond) >> 1;
    if (y[middle] >= north) first = middle + 1;
    else beyond = middle;
  }
  const placed: Placed[] = [];
  for (let i = first; i < y.length && y[i] >= south; i++) {
    const own = indices[asset[i]];
    if (own < 0 || x[i] < west || x[i] >= east) continue;
    const { variants } = rules.assets[own];
    placed.push({ asset: own, variant: variant[i] % variants, x: x[i], y: y[i], z: 0, yaw: yaw[i], scale: scale[i] });
  }
  return placed;
}

/**
 * The instances of locked areas. Ground cover that a budget left out is too dense to store, so at full density it is
 * sown afresh, by a placer that does not keep out of the locks.
 */
export function keptInstances(locks: readonly Lock[], rules: Rules, openSower: () => Placer): Kept {
  const indices = new Map(rules.assets.map(({ name }, index) => [name, index]));
  let sower: Placer | undefined;
  const inLock: (lock: Lock) => Kept =
    ({ instances, unthinned }) =>
    (part, cuts, isFull): Placed[] => {
      const wanted = (name: string): number => {
        const index = indices.get(name) ?? -1;
        return index >= 0 && cuts[rules.assets[index].class] > 0 ? index : -1;
      };
      if (!isFull) return within(instances, part, instances.names.map(wanted), rules);
      const whole = instances.names.map((name) => (unthinned.names.includes(name) ? -1 : wanted(name)));
      const stored = rules.assets.filter(({ name }) => instances.names.includes(name)).map((asset) => asset.class);
      const sown = rules.classes.map(({ groundCover }, kind) =>
        groundCover && !stored.includes(kind) ? cuts[kind] : 0,
      );
      if (sown.some((cut) => cut > 0)) sower ??= openSower();
      return within(instances, part, whole, rules).concat(
        within(unthinned, part, unthinned.names.map(wanted), rules),
        sower ? placedIn(sower.place(part, sown)) : [],
      );
    };
  return (bounds, cuts, isFull): Placed[] =>
    locks.flatMap((lock, index) => {
      const [part, later] = [shared(lock.box, bounds), locks.slice(index + 1)];
      // Where locks overlap the last one counts, as it does for the ground.
      const isCovered = ({ x, y }: Placed): boolean => later.some(({ box }) => holds(box, [x, y]));
      return part ? inLock(lock)(part, cuts, isFull).filter((placed) => !isCovered(placed)) : [];
    });
}
