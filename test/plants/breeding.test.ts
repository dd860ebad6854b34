import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blendDna, crossDna, mutateDna, randomDna } from '../../src/plants/breeding.js';
import { parseDna } from '../../src/plants/dna.js';
import type { Dna } from '../../src/plants/dna-schema.js';
import { genesOf, KINDS } from '../../src/plants/genes/genome.js';
import { speciesDna } from '../../src/plants/species.js';
import { edited, expectSound, geometryOf, namesOf } from './support.js';

const families = [namesOf('flower'), namesOf(...KINDS.slice(1, -1)), namesOf('rock')];
const parents = fc.oneof(...families.map((names) => fc.tuple(fc.constantFrom(...names), fc.constantFrom(...names))));
const valuesOf = (dna: Dna) => genesOf(dna.kind).map(({ part, name }) => JSON.stringify(dna.genes[part][name]));

describe('a cross', () => {
  it('takes every gene from one parent or the other', () => {
    const inherits = fc.property(parents, fc.nat(), (names, seed) => {
      const [first, second] = names.map((name) => valuesOf(speciesDna(name)));
      const child = valuesOf(crossDna(...names, { seed }));
      expect(child.filter((value, index) => value !== first[index] && value !== second[index])).toEqual([]);
    });
    fc.assert(inherits, { numRuns: 60, seed: 2 });
  });

  it('favours neither parent, and repeats for one seed', () => {
    const children = Array.from({ length: 200 }, (_, seed) => crossDna('daisy', 'tulip', { seed }));
    const likeTulip = children.filter(({ genes }) => genes.petals.count === 3).length;
    expect(likeTulip).toBeGreaterThan(75);
    expect(likeTulip).toBeLessThan(125);
    expect(crossDna('daisy', 'tulip', { seed: 7 })).toEqual(children[7]);
  });

  it('gives valid DNA and sound geometry, as does a blend, with or without mutation', () => {
    const grows = fc.property(parents, fc.nat(), fc.nat(4), (names, seed, quarters) => {
      for (const child of [crossDna(...names, { seed, mutation: quarters / 4 }), blendDna(...names, quarters / 4)]) {
        expect(parseDna(child)).toEqual(child);
        expectSound(geometryOf(child, { seed }), 500);
      }
    });
    fc.assert(grows, { numRuns: 50, seed: 3 });
  });

  it('of a flower and a tree is refused, saying what can breed', () => {
    expect(() => crossDna('rose', 'oak')).toThrow(
      /rose \(flower\) cannot be crossed.*oak \(broadleaf\).*Flowers breed with flowers/,
    );
    expect(() => blendDna('boulder', 'fern')).toThrow(/cannot be crossed or blended/);
  });
});

it('a blend runs from one parent to the other', () => {
  expect(blendDna('rose', 'lily', 0).genes).toEqual(speciesDna('rose').genes);
  expect(blendDna('rose', 'lily', 1).genes).toEqual(speciesDna('lily').genes);
  const short = edited('tulip', { 'stem.length': [0.1, 1], 'petals.count': 4, 'petals.colour': '#000000' });
  const tall = edited('tulip', { 'stem.length': [0.5, 2], 'petals.count': 8, 'petals.colour': '#0080c0' });
  const { genes } = blendDna(short, tall, 0.25);
  expect([genes.stem.length, genes.petals.count, genes.petals.colour]).toEqual([
    [0.2, 1.25],
    5,
    ['#002030', '#002030'],
  ]);
});

it('mutation changes about as many genes as its rate', () => {
  const rose = valuesOf(speciesDna('rose'));
  const changed = (rate: number) =>
    valuesOf(mutateDna('rose', { seed: 5, rate })).filter((value, index) => value !== rose[index]).length;
  expect(changed(0)).toBe(0);
  expect(changed(0.3) / changed(1)).toBeCloseTo(0.3, 1);
  expect(changed(1)).toBeGreaterThan(0.7 * rose.length);
  expect(() => mutateDna('rose', { rate: 2 })).toThrow(/rate must be a number from 0 to 1/);
});

it.each(KINDS)('random DNA for a %s is valid, new for each seed, and grows', (kind) => {
  for (const wildness of [0.15, 1]) {
    const dna = randomDna(kind, { seed: 3, wildness });
    expect(parseDna(dna)).toEqual(dna);
    expect(dna.genes).not.toEqual(randomDna(kind, { seed: 4, wildness }).genes);
    const geometry = geometryOf(dna);
    expectSound(geometry, 1000);
    expect(geometry.indices.length).toBeGreaterThan(0);
  }
});
