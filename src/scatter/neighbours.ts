import type { Admits, Darts } from './darts.js';
import type { ScatterLayer } from './layers.js';
import { high, redraw } from './patterns.js';
import { RECORD } from './record.js';
import type { Rules } from './rules.js';
import { visitPatch } from './walk.js';

const { ASSET, HUNDREDTHS, SCALE, X, Y } = RECORD;

/** Beyond this many cells, lists of what landed in each chunk are quicker than asking cell by cell. */
const NEAR_CELLS = 4;
const CHUNK_BITS = 4;
const CACHED_CHUNKS = 20_000;
/** Empty chunks end no search, so a wide one meets them again and again. They cost little to keep. */
const CACHED_EMPTY_CHUNKS = 1_000_000;
const NOTHING = new Int32Array(0);

/** A chunk gives each landed dart's x, y, asset, scale, column and row. Once its fate is known, that replaces the column. */
const ENTRY = 6;
const [STANDS, FELL] = [-1, -2];

/** Whether a dart at x and y, of this asset and scale, would count if it stood. */
type Counts = (x: number, y: number, asset: number, scale: number) => boolean;

/** Finds what stands near a point in one layer. */
export class Neighbours {
  private readonly chunks: Map<number, Int32Array> = new Map();
  private readonly empty: Set<number> = new Set();

  constructor(readonly darts: Darts) {}

  /**
   * The standing darts that count, up to `enough`, among at least all within `reach` of a point, both in centimetres.
   * Only those that would count have their fates worked out, so that the trace holds nothing needless.
   */
  count(x: number, y: number, reach: number, counts: Counts, enough: number): number {
    const { darts } = this;
    const { lattice, records } = darts;
    const perUnit = 1 / (darts.layer.cell * HUNDREDTHS);
    const bits = reach * perUnit > NEAR_CELLS ? CHUNK_BITS : 0;
    const west = Math.max(0, Math.floor((x - reach) * perUnit)) >> bits;
    const east = Math.min(lattice.columns - 1, Math.floor((x + reach + 1) * perUnit)) >> bits;
    const north = Math.min(lattice.rows - 1, Math.floor((y + reach + 1) * perUnit)) >> bits;
    darts.trace.add(x, y, reach);
    let found = 0;
    for (let row = Math.max(0, Math.floor((y - reach) * perUnit)) >> bits; row <= north; row++) {
      for (let column = west; column <= east; column++) {
        if (bits === 0) {
          const at = darts.landed(column, row);
          if (at < 0 || !counts(records[at + X], records[at + Y], records[at + ASSET], records[at + SCALE])) continue;
          if (darts.standing(column, row) >= 0 && ++found >= enough) return found;
          continue;
        }
        const chunk = this.chunk(column, row);
        for (let at = 0; at < chunk.length; at += ENTRY) {
          if (chunk[at + 4] === FELL || !counts(chunk[at], chunk[at + 1], chunk[at + 2], chunk[at + 3])) continue;
          if (chunk[at + 4] >= 0) chunk[at + 4] = darts.standing(chunk[at + 4], chunk[at + 5]) < 0 ? FELL : STANDS;
          if (chunk[at + 4] === STANDS && ++found >= enough) return found;
        }
      }
    }
    return found;
  }

  private chunk(chunkColumn: number, chunkRow: number): Int32Array {
    const { chunks, empty } = this;
    const key = chunkRow * ((this.darts.lattice.columns >> CHUNK_BITS) + 1) + chunkColumn;
    const known = empty.has(key) ? NOTHING : chunks.get(key);
    if (known) return known;
    const chunk = this.landedIn(chunkColumn << CHUNK_BITS, chunkRow << CHUNK_BITS);
    if (chunks.size >= CACHED_CHUNKS) chunks.clear();
    if (empty.size >= CACHED_EMPTY_CHUNKS) empty.clear();
    if (chunk.length > 0) chunks.set(key, chunk);
    else empty.add(key);
    return chunk;
  }

  private landedIn(left: number, bottom: number): Int32Array {
    const { darts } = this;
    const { lattice, records } = darts;
    const right = Math.min(lattice.columns, left + (1 << CHUNK_BITS)) - 1;
    const top = Math.min(lattice.rows, bottom + (1 << CHUNK_BITS)) - 1;
    const found: number[] = [];
    visitPatch(darts, [left, bottom, right, top], lattice.turns, (column, row) => {
      const at = darts.landed(column, row);
      if (at >= 0) found.push(records[at + X], records[at + Y], records[at + ASSET], records[at + SCALE], column, row);
    });
    return Int32Array.from(found);
  }
}

interface Search {
  readonly among: Neighbours;
  readonly reach: number;
}

/** The test of a layer's darts against the layers placed before it: gaps, footprints, shade and attractions. */
export function admission(layer: ScatterLayer, earlier: readonly Neighbours[], { assets, gaps }: Rules): Admits {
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

  // The dart under test. The tests are made once, since darts are many.
  const dart = { x: 0, y: 0, asset: 0, scale: 0, reach: 0, isHost: new Uint8Array(0) };
  const isWithin = (x: number, y: number, reach: number): boolean =>
    (x - dart.x) * (x - dart.x) + (y - dart.y) * (y - dart.y) < reach * reach;
  const crowds: Counts = (x, y, asset, scale) => {
    const own = assets[dart.asset];
    const other = assets[asset];
    const touching =
      other.footprint > 0 && other.class !== own.class ? other.footprint * scale + own.footprint * dart.scale : 0;
    return isWithin(x, y, Math.max(touching, gaps[dart.asset * assets.length + asset] * HUNDREDTHS));
  };
  const shades: Counts = (x, y, asset, scale) => isWithin(x, y, assets[asset].crown * scale);
  const hosts: Counts = (x, y, asset) => dart.isHost[asset] === 1 && isWithin(x, y, dart.reach);
  const count = (searches: readonly Search[], counts: Counts, enough: number): number => {
    let found = 0;
    for (let i = 0; i < searches.length && found < enough; i++)
      found += searches[i].among.count(dart.x, dart.y, searches[i].reach, counts, enough - found);
    return found;
  };

  return (x, y, asset, scale, bits): boolean => {
    const plan = plans[asset] as NonNullable<(typeof plans)[number]>;
    const { shade } = assets[asset];
    dart.x = x;
    dart.y = y;
    dart.asset = asset;
    dart.scale = scale;
    if (count(plan.room, crowds, 1) > 0) return false;
    if (shade) {
      const crowns = count(plan.shade, shades, shade[1] < 1000 ? shade[1] + 1 : shade[0]);
      if (crowns < shade[0] || crowns > shade[1]) return false;
    }
    for (let i = 0; i < plan.attractions.length; i++) {
      const { searches, isHost, reach, strength } = plan.attractions[i];
      dart.isHost = isHost;
      dart.reach = reach;
      if (high(redraw(bits + 7 + i)) < strength && count(searches, hosts, 1) === 0) return false;
    }
    return true;
  };
}
