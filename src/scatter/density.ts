import { clamp } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { firstImage } from './arrangement.js';
import { HECTARE, type Mix } from './layers.js';
import { cellHash, high, low } from './patterns.js';
import type { Placer } from './placer.js';
import type { Rules } from './rules.js';
import { coverShare, isOpen, patternShare, tolerates, vigourOf } from './suitability.js';

/** For each asset, the map that it adds to, or -1. */
export type MapOf = readonly number[];

function mixesByBiome({ layers }: Rules, mapOf: MapOf): Mix[][] {
  return (layers[0]?.mixes ?? []).map((_, biome) =>
    layers.flatMap(({ mixes }) => mixes[biome].filter(({ members }) => members.some((asset) => mapOf[asset] >= 0))),
  );
}

/** For each of `count` maps, the instances a hectare that it cannot exceed. */
export function peakDensities(rules: Rules, mapOf: MapOf, count: number): number[] {
  const biomes = mixesByBiome(rules, mapOf);
  return Array.from({ length: count }, (_, map) => {
    const densityIn = (mixes: readonly Mix[]): number =>
      mixes.reduce(
        (sum, { members, density }) => sum + (members.some((asset) => mapOf[asset] === map) ? density : 0),
        0,
      );
    return Math.ceil(100 * HECTARE * Math.max(0, ...biomes.map(densityIn)) - 1e-6) / 100;
  });
}

/** The instances a hectare that the ground asks for at each sample, before any budget, shade or rule between assets. */
export function densityMaps(
  { rules, spot, land }: Placer,
  window: Window,
  mapOf: MapOf,
  count: number,
): Float32Array[] {
  const { assets } = rules;
  const symmetry = land.arrangement?.symmetry;
  const { spacing, west, north, columns, rows } = window;
  const maps = Array.from({ length: count }, () => new Float32Array(columns * rows));
  const biomes = mixesByBiome(rules, mapOf);
  const shares = new Float64Array(assets.length);
  const blur = 1.5 * spacing;
  /** The mixes of which the first member that can live at a spot speaks for all. */
  const plain = biomes.map((mixes) =>
    mixes.map(({ isUniform, members }) => isUniform && members.every((asset) => mapOf[asset] === mapOf[members[0]])),
  );
  const add = (asset: number, density: number, sample: number): void => {
    const wanted = density * patternShare(assets[asset], spot, blur) * vigourOf(assets[asset], spot);
    if (wanted > 0 && isOpen(asset, assets[asset], spot)) maps[mapOf[asset]][sample] += HECTARE * wanted;
  };
  const addPlain = ({ members, density }: Mix, sample: number): void => {
    const covered = coverShare(assets[members[0]], spot);
    let first = covered > 0 ? 0 : members.length;
    while (first < members.length && !tolerates(assets[members[first]], spot)) first++;
    if (first < members.length) add(members[first], density * covered, sample);
  };
  const addEach = ({ members, weights, density }: Mix, sample: number): void => {
    let total = 0;
    for (let i = 0; i < members.length; i++) {
      shares[i] = tolerates(assets[members[i]], spot) ? weights[i] : 0;
      total += shares[i];
    }
    for (let i = 0; i < members.length; i++) {
      const covered = shares[i] > 0 && mapOf[members[i]] >= 0 ? coverShare(assets[members[i]], spot) : 0;
      if (covered > 0) add(members[i], (density * covered * shares[i]) / total, sample);
    }
  };

  for (let row = 0, sample = 0; row < rows && biomes.length > 0; row++) {
    const y = clamp((north - row) * spacing, 0, land.size[1] - 0.01);
    for (let column = 0; column < columns; column++, sample++) {
      const x = clamp((west + column) * spacing, 0, land.size[0] - 0.01);
      if (symmetry) spot.moveTo(...firstImage(symmetry, [x, y]));
      else spot.moveTo(x, y);
      const bits = cellHash(0, west + column, north - row);
      const biome = spot.biome(high(bits), low(bits));
      const mixes = biomes[biome];
      for (let i = 0; i < mixes.length; i++) {
        if (plain[biome][i]) addPlain(mixes[i], sample);
        else addEach(mixes[i], sample);
      }
    }
  }
  return maps;
}
