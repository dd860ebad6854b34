import type { Admits, Darts } from './darts.js';
import type { Layer } from './layers.js';
import { high, redraw } from './patterns.js';
import { RECORD } from './record.js';
import type { Rules } from './rules.js';
import { visitPatch } from './walk.js';

const { ASSET, HUNDREDTHS, SCALE, X, Y } = RECORD;

/** Beyond this many cells, lists of what stands in each chunk are quicker than asking cell by cell. */
const NEAR_CELLS = 4;
const CHUNK_BITS = 4;
const CACHED_CHUNKS = 20_000;
/** Empty chunks end no search, so a wide one meets them again and again. They cost little to keep. */
const CACHED_EMPTY_CHUNKS = 1_000_000;
const NOTHING = new Int32Array(0);

/** Given an instance's x, y, asset and scale; true ends the search. */
type Visit = (x: number, y: number, asset: number, scale: number) => boolean;

/** Finds what stands near a point in one layer. */
export class Neighbours {
  private readonly chunks: Map<number, Int32Array> = new Map();
  private readonly empty: Set<number> = new Set();

  constructor(readonly darts: Darts) {}

  /** Visits at least all within `reach` of a point, both in centimetres. Returns whether a visit ended the search. */
  some(x: number, y: number, reach: number, visit: Visit): boolean {
    const { darts } = this;
    const { lattice, records } = darts;
    const perUnit = 1 / (darts.layer.cell * HUNDREDTHS);
    const bits = reach * perUnit > NEAR_CELLS ? CHUNK_BITS : 0;
    const west = Math.max(0, Math.floor((x - reach) * perUnit)) >> bits;
    const east = Math.min(lattice.columns - 1, Math.floor((x + reach + 1) * perUnit)) >> bits;
    const north = Math.min(lattice.rows - 1, Math.floor((y + reach + 1) * perUnit)) >> bits;
    for (let row = Math.max(0, Math.floor((y - reach) * perUnit)) >> bits; row <= north; row++) {
      for (let column = west; column <= east; column++) {
        if (bits === 0) {
          const at = darts.standing(column, row);
          if (at >= 0 && visit(records[at + X], records[at + Y], records[at + ASSET], records[at + SCALE])) return true;
          continue;
        }
        const chunk = this.chunk(column, row);
        for (let at = 0; at < chunk.length; at += 4)
          if (visit(chunk[at], chunk[at + 1], chunk[at + 2], chunk[at + 3])) return true;
      }
    }
    return false;
  }

  private chunk(chunkColumn: number, chunkRow: number): Int32Array {
    const { chunks, empty } = this;
    const key = chunkRow * ((this.darts.lattice.columns >> CHUNK_BITS) + 1) + chunkColumn;
    const known = empty.has(key) ? NOTHING : chunks.get(key);
    if (known) return known;
    const chunk = this.standingIn(chunkColumn << CHUNK_BITS, chunkRow << CHUNK_BITS);
    if (chunks.size >= CACHED_CHUNKS) chunks.clear();
    if (empty.size >= CACHED_EMPTY_CHUNKS) empty.clear();
    if (chunk.length > 0) chunks.set(key, chunk);
    else empty.add(key);
    return chunk;
  }

  private standingIn(left: number, bottom: number): Int32Array {
    const { darts } = this;
    const { lattice, records } = darts;
    const right = Math.min(lattice.columns, left + (1 << CHUNK_BITS)) - 1;
    const top = Math.min(lattice.rows, bottom + (1 << CHUNK_BITS)) - 1;
    const found: number[] = [];
    visitPatch(darts, [left, bottom, right, top], lattice.turns, (column, row) => {
      const at = darts.standing(column, row);
      if (at >= 0) found.push(records[at + X], records[at + Y], records[at + ASSET], records[at + SCALE]);
    });
    return Int32Array.from(found);
  }
}

interface Search {
  readonly among: Neighbours;
  readonly reach: number;
}

/** The test of a layer's darts against the layers placed before it: gaps, footprints, shade and attractions. */
export function admission(layer: Layer, earlier: readonly Neighbours[], { assets, gaps }: Rules): Admits {
  const searchesFor = (reachTo: (other: number) => number): Search[] =>
    earlier
      .map((among) => ({ among, reach: HUNDREDTHS * Math.max(...among.darts.layer.assets.map(reachTo)) }))
      .filter(({ reach }) => reach > 0);
  const plans = assets.map((own, asset) => {
    if (!layer.assets.includes(asset)) return null;
    const touching = ({ footprint, scale, class: kind }: Rules['assets'][number]): number =>
      footprint > 0 && kind !== own.class ? footprint * scale[1] + own.footprint * own.scale[1] + 0.02 : 0;
    return {
      room: searchesFor((other) => Math.max(gaps[asset * assets.length + other], touching(assets[other]))),
      shade: own.shade ? searchesFor((other) => assets[other].crown * (assets[other].scale[1] + 0.01)) : [],
      attractions: own.attractions.map(({ hosts, distance, strength }) => ({
        searches: searchesFor((other) => (hosts.includes(other) ? distance : 0)),
        isHost: Uint8Array.from(assets, (_, other) => Number(hosts.includes(other))),
        reach: distance * HUNDREDTHS,
        strength,
      })),
    };
  });

  if (
    earlier.length === 0 &&
    layer.assets.every((asset) => !assets[asset].shade && assets[asset].attractions.length === 0)
  )
    return (): boolean => true;

  // The dart under test. The visits are made once, since darts are many.
  const dart = { x: 0, y: 0, asset: 0, scale: 0, crowns: 0, enough: 0, reach: 0, isHost: new Uint8Array(0) };
  const isWithin = (x: number, y: number, reach: number): boolean =>
    (x - dart.x) * (x - dart.x) + (y - dart.y) * (y - dart.y) < reach * reach;
  const crowds: Visit = (x, y, asset, scale) => {
    const own = assets[dart.asset];
    const other = assets[asset];
    const touching =
      other.footprint > 0 && other.class !== own.class ? other.footprint * scale + own.footprint * dart.scale : 0;
    return isWithin(x, y, Math.max(touching, gaps[dart.asset * assets.length + asset] * HUNDREDTHS));
  };
  const shades: Visit = (x, y, asset, scale) =>
    isWithin(x, y, assets[asset].crown * scale) && ++dart.crowns >= dart.enough;
  const hosts: Visit = (x, y, asset) => dart.isHost[asset] === 1 && isWithin(x, y, dart.reach);
  const finds = (searches: readonly Search[], visit: Visit): boolean => {
    for (let i = 0; i < searches.length; i++)
      if (searches[i].among.some(dart.x, dart.y, searches[i].reach, visit)) return true;
    return false;
  };

  return (x, y, asset, scale, bits): boolean => {
    const plan = plans[asset] as NonNullable<(typeof plans)[number]>;
    const { shade } = assets[asset];
    dart.x = x;
    dart.y = y;
    dart.asset = asset;
    dart.scale = scale;
    if (finds(plan.room, crowds)) return false;
    if (shade) {
      dart.crowns = 0;
      dart.enough = shade[1] < 1000 ? shade[1] + 1 : shade[0];
      finds(plan.shade, shades);
      if (dart.crowns < shade[0] || dart.crowns > shade[1]) return false;
    }
    for (let i = 0; i < plan.attractions.length; i++) {
      const { searches, isHost, reach, strength } = plan.attractions[i];
      dart.isHost = isHost;
      dart.reach = reach;
      if (high(redraw(bits + 7 + i)) < strength && !finds(searches, hosts)) return false;
    }
    return true;
  };
}
