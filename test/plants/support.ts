import fc from 'fast-check';
import { expect } from 'vitest';
import { describePlant } from '../../src/plants/description.js';
import { parseDna } from '../../src/plants/dna.js';
import type { Dna } from '../../src/plants/dna-schema.js';
import { genesOf, type PlantKind } from '../../src/plants/genes/genome.js';
import { buildStillGeometry } from '../../src/plants/geometry.js';
import { currentInfo, type InfoOptions } from '../../src/plants/info.js';
import type { PlantGeometry } from '../../src/plants/mesh/buffers.js';
import { makeSeed } from '../../src/plants/seed.js';
import { dnaOf, listSpecies } from '../../src/plants/species.js';
import { genesFrom } from '../../src/plants/strand.js';

export const NAMES = listSpecies().map(({ name }) => name);

export function namesOf(...kinds: PlantKind[]) {
  return listSpecies()
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ name }) => name);
}

export function geometryOf(plant: string | Dna, { seed, ...options }: InfoOptions & { seed?: number } = {}) {
  return buildStillGeometry(describePlant(currentInfo(makeSeed(plant, seed), options)));
}

/** A copy with some genes changed, named as `part.gene`. */
export function edited(plant: string | Dna, changes: Record<string, unknown>) {
  const dna = JSON.parse(JSON.stringify(dnaOf(plant)));
  for (const [path, value] of Object.entries(changes)) dna.genes[path.split('.')[0]][path.split('.')[1]] = value;
  return parseDna(dna);
}

/** DNA with every gene anywhere in one of its ranges, and often at an end. Counts keep to the usual range. */
export function anyDna(kind: PlantKind, range: 'usual' | 'limits') {
  const genes = genesOf(kind);
  const shares = fc.array(
    fc.oneof(
      fc.constantFrom(0, 1),
      fc.nat(1e6).map((n) => n / 1e6),
      fc.nat(1e6).map((n) => n / 1e6),
    ),
    {
      minLength: genes.length,
      maxLength: genes.length,
    },
  );
  const values = shares.map((list) =>
    list.map((share, index) => {
      const [least, greatest] = genes[index].type === 'count' ? genes[index].usual : genes[index][range];
      return least + share * (greatest - least);
    }),
  );
  return fc
    .noShrink(fc.tuple(values, values))
    .map(([start, end]) => parseDna({ kind, genes: genesFrom(kind, { start, end }) }));
}

/** Finite, within `reach` metres, with unit normals, weights from 0 to 1 and indices that name vertices. */
export function expectSound({ positions, normals, uvs, colours, wind, indices }: PlantGeometry, reach: number) {
  const faults = {
    positions: positions.findIndex((value) => !(Math.abs(value) <= reach)),
    normals: normals.findIndex(
      (x, at) => at % 3 === 0 && !(Math.abs(x * x + normals[at + 1] ** 2 + normals[at + 2] ** 2 - 1) < 1e-3),
    ),
    uvs: uvs.findIndex((value) => !Number.isFinite(value)),
    colours: colours.findIndex((value) => !(value >= 0 && value <= 1)),
    wind: wind.findIndex((value) => !(value >= 0 && value <= 1)),
    indices: indices.findIndex((index) => index >= positions.length / 3),
  };
  expect(faults).toEqual({ positions: -1, normals: -1, uvs: -1, colours: -1, wind: -1, indices: -1 });
}

export function largestMove(from: Float32Array, to: Float32Array) {
  let largest = 0;
  for (let at = 0; at < from.length; at++) largest = Math.max(largest, Math.abs(from[at] - to[at]));
  return largest;
}
