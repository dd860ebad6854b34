import { smoothstep } from '../../core/maths.js';
import { forSamplesNear, type Window } from '../../core/window.js';
import { findMaterial } from '../../materials/paint-layers.js';
import {
  BRIDGE,
  footingAfter,
  type Infrastructure,
  PAINT_SPREAD,
  RIVER_WIDTH,
  STATION,
  type Way,
} from '../infrastructure.js';
import { forStretches, isBrook } from './earthworks.js';

/** Calls `visit` with how much of each sample a way's bed, or the decks of its bridges, cover, from 0 to 1. */
export function forRoadCover(
  way: Way,
  window: Window,
  part: 'bed' | 'decks',
  visit: (sample: number, cover: number) => void,
): void {
  const { spacing } = window;
  const [half, soft] = [Math.max(way.width / 2, 0.5 * spacing), Math.max(0.5 * spacing, way.width / 12)];
  const strength = Math.min(1, 0.35 + way.width / spacing);
  forStretches(way, window, half + soft, (station, from, to) => {
    const isDeck = footingAfter(way, station) === BRIDGE;
    const riverWidth = Math.max(...[station, station + 1].map((end) => way.stations[STATION * end + RIVER_WIDTH]));
    if (part === 'decks' ? !isDeck : isDeck && !isBrook(way, riverWidth)) return;
    forSamplesNear(window, from, to, half + soft, (sample, away) =>
      visit(sample, strength * smoothstep(half + soft, half - soft, away)),
    );
  });
}

/** Gives roads and pads their paint. The layers still sum to 255. */
export function paintInfrastructure(
  { sites, ways }: Infrastructure,
  layers: readonly Uint8Array[],
  names: readonly string[],
  window: Window,
): void {
  const given = new Set([...sites, ...ways].map(({ layer }) => layer));
  const indices = new Map([...given].map((name) => [name, findMaterial(names, name)]));
  const paint = (index: number, draw: (cover: (sample: number, share: number) => void) => void): void => {
    const covers = new Map<number, number>();
    draw((sample, share) => {
      if (share > (covers.get(sample) ?? 0)) covers.set(sample, share);
    });
    for (const [sample, share] of covers) {
      let rest = 255;
      for (const other of layers) {
        if (other === layers[index]) continue;
        other[sample] *= 1 - share;
        rest -= other[sample];
      }
      layers[index][sample] = rest;
    }
  };
  for (const index of layers.keys()) {
    paint(index, (cover) => {
      for (const { x, y, radius } of sites.filter(({ layer }) => indices.get(layer) === index))
        forSamplesNear(window, [x, y], [x, y], PAINT_SPREAD * radius, (sample, away) =>
          cover(sample, smoothstep(PAINT_SPREAD * radius, 0.9 * radius, away)),
        );
    });
  }
  for (const index of layers.keys()) {
    paint(index, (cover) => {
      for (const way of ways) if (indices.get(way.layer) === index) forRoadCover(way, window, 'bed', cover);
    });
  }
}
