import { createHash, type Hash } from 'node:crypto';
import { ENGINE } from '../core/generated/release.js';
import { type Box, joined, shared, widened } from '../core/geometry.js';
import type { Grid, GridShape } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import type { Size } from '../core/window.js';
import { playRasters } from '../export/play-files.js';
import type { TileContext, TileTask } from '../export/tiling.js';
import { bytesOf } from '../formats/bytes.js';
import type { Distance } from '../graph/operator.js';
import { type Infrastructure, padReach, VALLEY_REACH, wayReach } from '../level/infrastructure.js';
import { boxImages } from '../level/symmetry/symmetry.js';
import { type Mask, maskReach, type SourceInput } from '../masks/mask.js';
import { type Clearing, overlaps } from '../scatter/clearings.js';
import { HABITAT_REACH } from '../scatter/habitat.js';
import { type Patch, patchReach } from '../sculpt/patch.js';
import type { Relief } from '../terrain/detail.js';
import { BEND_POINTS } from '../water/river-beds.js';
import { bankReach, POINT, type Rivers } from '../water/rivers.js';
import type { Shores } from '../water/shores.js';
import type { Terrain } from '../world/terrain.js';
import { windowReach } from '../world/window/reach.js';
import { WINDOW_PORTS } from '../world/world-pass.js';

/** Adds to a hash the part of a value that bears on an area. */
type Slicer = (hash: Hash, area: Box) => unknown;
/** Parts of a value, each with its slicer. */
type Slicing = (readonly [object, Slicer])[];

/** Samples beyond its bounds from which a target interpolates its own. */
const RESAMPLING = 3;

/** A digest of plain data. A part that `isSliced` is left out. */
function digestOf(data: unknown, isSliced?: (part: object) => boolean): string {
  const hash = createHash('sha256');
  const text = JSON.stringify(data, (name, value) => {
    if (typeof value === 'number') return `${value}`;
    if (typeof value !== 'object' || value === null) return value;
    // What an operator does with its parameters is its own affair, so even a grid there counts whole.
    if (isSliced && name === 'parameters') return digestOf(value);
    if (isSliced?.(value)) return 'sliced';
    if (!ArrayBuffer.isView(value)) return value instanceof Map || value instanceof Set ? [...value] : value;
    hash.update(bytesOf(value));
    return value.byteLength;
  });
  return hash.update(text).digest('hex');
}

/** Of a grid that spans `size`: the samples that cubic interpolation reads. `row` gives what stands for a run of them. */
function gridSlicer(shape: GridShape, size: Size, row: (from: number, to: number) => ArrayBufferView): Slicer {
  const { columns, rows } = shape;
  const index = (share: number, count: number, offset: number): number =>
    clamp(Math.floor(share * (count - 1)) + offset, 0, count - 1);
  return (hash, [west, south, east, north]): void => {
    const [left, right] = [index(west / size[0], columns, -1), index(east / size[0], columns, 2)];
    hash.update(`${columns} ${rows}`);
    for (let at = index(1 - north / size[1], rows, -1); at <= index(1 - south / size[1], rows, 2); at++)
      hash.update(bytesOf(row(at * columns + left, at * columns + right + 1)));
  };
}

function fieldSlicer(grid: Grid, size: Size): Slicer {
  return gridSlicer(grid, size, (from, to) => grid.data.subarray(from, to));
}

/** Of a list: in their order, the items whose boxes touch the area. */
function listSlicing<Item>(items: readonly (Item | null)[], boxOf: (item: Item) => Box): Slicing {
  const known = items.flatMap((item) => (item ? [{ box: boxOf(item), digest: digestOf(item) }] : []));
  const digestIn = (area: Box): string => known.map(({ box, digest }) => (overlaps(box, area) ? digest : '')).join('');
  return [[items, (hash, area) => hash.update(digestIn(area))]];
}

/** A lake's number changes when another comes or goes, so its level and bed stand for it. A clipped sea may flood all. */
function shoreSlicer(shores: Shores, { size }: Terrain): Slicer {
  const { bodies, levels, beds, wet } = shores;
  const sea = `${levels[0]} ${wet.includes(1)}`;
  const slice = gridSlicer(shores, size, (from, to) => {
    const runs: number[] = [];
    for (let at = from; at < to; at++)
      if (at === from || bodies[at] !== bodies[at - 1])
        runs.push(at, Math.sign(bodies[at]), levels[bodies[at]], beds[bodies[at]]);
    return Float64Array.from(runs);
  });
  return (hash, area) => slice(hash.update(sea), area);
}

/** Reaches are split and renumbered by changes far away, so their stretches count one by one. */
function riverSlicer({ points, starts, bounds }: Rivers, { infrastructure, widestBeds }: Terrain): Slicer {
  return (hash, own): void => {
    const area = infrastructure?.sites.some((pad) => overlaps(padReach(pad, widestBeds), own))
      ? widened(own, VALLEY_REACH)
      : own;
    for (let reach = 0; reach < starts.length - 1; reach++) {
      if (!overlaps(area, [bounds[4 * reach], bounds[4 * reach + 1], bounds[4 * reach + 2], bounds[4 * reach + 3]]))
        continue;
      for (let at = POINT * starts[reach]; at < POINT * (starts[reach + 1] - 1); at += POINT) {
        const [x, y, toX, toY] = [points[at], points[at + 1], points[at + POINT], points[at + POINT + 1]];
        const box = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)] as const;
        if (overlaps(area, widened(box, bankReach(Math.max(points[at + 3], points[at + POINT + 3])))))
          hash.update(
            bytesOf(
              points.subarray(
                Math.max(at - BEND_POINTS * POINT, POINT * starts[reach]),
                Math.min(at + (2 + BEND_POINTS) * POINT, POINT * starts[reach + 1]),
              ),
            ),
          );
      }
    }
  };
}

function whole(value: object): Slicing {
  const digest = digestOf(value);
  return [[value, (hash) => hash.update(digest)]];
}

/** By a port's kind; one that is not here counts whole. Any other grid in a tile's context is a field that spans the map. */
const SLICINGS: Record<string, (value: never, terrain: Terrain) => Slicing> = {
  field: () => [],
  number: () => [],
  steps: () => [],
  relief: ({ original }: Relief) => (original ? [[original.grid, fieldSlicer(original.grid, original.size)]] : []),
  'soil types': (types: Uint8Array, { waters, size }) => [
    [types, gridSlicer(waters.shores, size, (from, to) => types.subarray(from, to))],
  ],
  shores: (shores: Shores, terrain) => [[shores, shoreSlicer(shores, terrain)]],
  rivers: (rivers: Rivers, terrain) => [[rivers, riverSlicer(rivers, terrain)]],
  patches: (patches: (Patch | null)[]) => listSlicing(patches, patchReach),
  clearings: (clearings: Clearing[]) => listSlicing(clearings, ({ bounds }) => bounds),
  infrastructure: ({ sites, ways }: Infrastructure, { widestBeds }) => [
    ...listSlicing(sites, (pad) => padReach(pad, widestBeds)),
    ...listSlicing(ways, (way) => wayReach(way, widestBeds)),
  ],
};

/** A digest of all that counts whole, a slicer for each other part, and the reach of each mask. */
function divide(context: TileContext): [string, Set<Slicer>, Distance[]] {
  const { terrain } = context;
  const { scatter, waters } = terrain;
  const values: Record<string, unknown> = { ...scatter.rules, ...scatter.land, ...waters, ...terrain };
  const known = new Map(
    Object.entries(WINDOW_PORTS).flatMap(([name, { kind }]) =>
      values[name] ? (SLICINGS[kind] ?? whole)(values[name] as never, terrain) : [],
    ),
  );
  const slicers = new Set(known.values());
  const reaches: Distance[] = [];
  const isSliced = (part: object): boolean => {
    if ('program' in part && 'inputs' in part) reaches.push(maskReach(part as Mask));
    if (known.has(part)) return true;
    // A shape in a mask bears only on the tiles round it.
    const shape = 'between' in part && 'source' in part ? (part as SourceInput).source : undefined;
    if (shape?.box) {
      const [[, slicer]] = listSlicing([shape], () => shape.box as Box);
      known.set(shape, slicer);
      slicers.add(slicer);
    }
    const isGrid = 'columns' in part && 'data' in part && part.data instanceof Float32Array;
    if (isGrid) slicers.add(fieldSlicer(part as Grid, terrain.size));
    return isGrid;
  };
  // A terrain's stamp differs from build to build.
  const unstamped = { ...context, terrain: { ...terrain, stamp: undefined } };
  return [digestOf([ENGINE, unstamped, playRasters(terrain)], isSliced), slicers, reaches];
}

/** Gives the key of all that a tile is made from, given the area that its placement read. docs/tiles.md says why it is enough. */
export function tileKeys(context: TileContext): (task: TileTask, job: string, placed: Box | null) => string {
  const { terrain } = context;
  const [common, slicers, reaches] = divide(context);
  const around = (box: Box, spacing: number, samples: number, metres: number = 0): Box => {
    const ofMasks = Math.max(0, ...reaches.map((own) => own.metres + own.samples * spacing));
    return widened(box, metres + samples * spacing + windowReach(terrain, spacing) + ofMasks);
  };
  return ({ bounds, spacing, params }, job, placed): string => {
    const sampled = around(bounds, spacing, RESAMPLING);
    const habitat = placed
      ? around(placed, terrain.scatter.land.spacing, HABITAT_REACH.samples, HABITAT_REACH.metres)
      : sampled;
    const areas = shared(sampled, habitat) ? [joined(sampled, habitat)] : [sampled, habitat];
    const hash = createHash('sha256').update(digestOf([common, job, params, placed]));
    for (const area of areas.flatMap((own) => boxImages(terrain.symmetry, own)))
      for (const slice of slicers) slice(hash.update('/'), area);
    return hash.digest('hex').slice(0, 32);
  };
}

/** The key of a tile that is made from files with these digests. */
export function derivedKey(job: string, params: unknown, digests: readonly string[]): string {
  return digestOf([ENGINE, job, params, digests]).slice(0, 32);
}
