import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Dna } from '../../src/plants/dna-schema.js';
import { genesOf, type Locus } from '../../src/plants/genes/genome.js';
import { LivingPlant } from '../../src/plants/living-plant.js';
import { growPlant } from '../../src/plants/model.js';
import { SEASONS } from '../../src/plants/options.js';
import { makeSeed, TRIANGLE_LIMIT, triangleBound } from '../../src/plants/seed.js';
import { genesFrom } from '../../src/plants/strand.js';
import { paintingOf } from '../../src/plants/textures.js';
import { anyDna, expectSound, geometryOf } from './support.js';

const GENOMES = ['flower', 'shrub', 'rock'] as const;
const moment = fc.record({
  seed: fc.nat(),
  age: fc.oneof(
    fc.constantFrom(0, 1),
    fc.nat(100).map((n) => n / 100),
  ),
  season: fc.constantFrom(...SEASONS),
  lod: fc.constantFrom(0, 1, 2),
});

describe.each(GENOMES)('any %s DNA', (kind) => {
  // A chain of the longest parts: trunk, bough, branch and twig; or stem, stalk, head and petal.
  const usualReach = { flower: 4, shrub: 900, rock: 50 }[kind];

  it('within the usual ranges gives finite, bounded geometry under the triangle limit', () => {
    const sound = fc.property(anyDna(kind, 'usual'), moment, (dna, options) => {
      const geometry = geometryOf(dna, options);
      expectSound(geometry, usualReach);
      expect(geometry.indices.length / 3).toBeLessThanOrEqual(triangleBound(makeSeed(dna).body));
      expect(geometry.indices.length / 3).toBeLessThanOrEqual(TRIANGLE_LIMIT);
    });
    fc.assert(sound, { numRuns: 60, seed: 4 });
  });

  it('pushed to the limits is still sound, also in a gale and wilted', () => {
    const sound = fc.property(anyDna(kind, 'limits'), moment, (dna, options) => {
      const plant = new LivingPlant(dna, options);
      plant.state.wilt = 1;
      plant.update(0.05, { x: 40, z: -20 });
      expectSound(plant.geometry, 1e6);
    });
    fc.assert(sound, { numRuns: 40, seed: 5 });
  });

  it('can be painted', () => {
    const paints = fc.property(anyDna(kind, 'limits'), moment, (dna, options) => {
      const { geometry, materials } = growPlant(dna, { ...options, lod: 2 });
      expect(materials.length).toBe(geometry.groups.length);
      for (const { texture } of materials) expect(texture.pixels.length).toBe(4 * texture.width * texture.height);
    });
    fc.assert(paints, { numRuns: 20, seed: 6 });
  });
});

const COUNTS = { trunk: 2, stem: 2, stone: 2, branches: 24, twigs: 72, foliage: 200 };

/** A plant with a little of everything, so that no gene is silenced by another. */
function middling(gene: Locus, side: 'start' | 'end', index: number): number {
  if (gene.type === 'colour') return (0x3579b * (index + (side === 'end' ? 7 : 50))) & 0xffffff;
  if (gene.type === 'pattern') return 6;
  if (gene.name === 'count') return COUNTS[gene.part] ?? 8;
  if (gene.type === 'count') return gene.name === 'whorl' ? 2 : 4;
  if (gene.name === 'length' && /foliage|leaf/.test(gene.part)) return gene.part === 'leaf' ? 0.1 : 0.5;
  const share = gene.name === 'begin' ? 0.1 : side === 'end' ? 0.41 : 0.3;
  return gene.usual[0] + share * (gene.usual[1] - gene.usual[0]);
}

function digest(...arrays: (ArrayBufferView | string)[]) {
  return arrays.reduce((hash, array) => hash.update(array as string), createHash('md5')).digest('hex');
}

/** Ways to look at a plant, cheapest first. */
const VIEWS: ((dna: Dna) => string)[] = [
  ...[{ age: 0.3 }, { age: 1, season: 'winter' } as const].map((options) => (dna: Dna) => {
    const { positions, colours, uvs } = geometryOf(dna, { ...options, lod: dna.kind === 'rock' ? 1 : 0 });
    return digest(positions, colours, uvs);
  }),
  ...(['spring', 'summer', 'autumn', 'winter'] as const).flatMap((season) =>
    (season === 'spring' ? [1, 0] : [1]).map((material) => (dna: Dna) => {
      const { canvas, inks, roughness } = paintingOf(dna, material, season, 2);
      return digest(canvas.colour(inks(0.3)).pixels, String(roughness));
    }),
  ),
  (dna) => {
    const plant = new LivingPlant(dna, { lod: 2 });
    const history = [60, 0.1, 0.1].map((seconds) => {
      plant.update(seconds, { x: 5, z: 0 });
      return digest(plant.geometry.positions);
    });
    plant.state.water = 0;
    plant.update(10);
    plant.water();
    plant.update(0.5);
    const { wilt, water } = plant.state;
    return `${history} ${wilt} ${water}`;
  },
];

it.each(GENOMES)('every gene of a %s changes the plant, by its start and by its end', (kind) => {
  const genes = genesOf(kind);
  const strand = {
    start: genes.map((gene, i) => middling(gene, 'start', i)),
    end: genes.map((gene, i) => middling(gene, 'end', i)),
  };
  const dnaFrom = (values: typeof strand): Dna => ({
    version: 1,
    name: 'test',
    kind,
    habitats: [],
    genes: genesFrom(kind, values),
  });
  const before = VIEWS.map((view) => view(dnaFrom(strand)));
  const silent = genes.flatMap((gene, index) =>
    (gene.grows ? (['start', 'end'] as const) : (['end'] as const)).flatMap((side) => {
      const value = strand[side][index];
      const step = gene.type === 'number' ? 0.3 * (gene.usual[1] - gene.usual[0]) : 1;
      const dna = dnaFrom({
        ...strand,
        [side]: strand[side].with(index, gene.type === 'colour' ? value ^ 0x808080 : value + step),
      });
      return VIEWS.some((view, place) => view(dna) !== before[place]) ? [] : `${gene.part}.${gene.name} ${side}`;
    }),
  );
  expect(silent).toEqual([]);
});
