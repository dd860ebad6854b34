import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describePlant } from '../../src/plants/description.js';
import { Garden } from '../../src/plants/garden.js';
import { buildGeometry } from '../../src/plants/geometry.js';
import { currentInfo } from '../../src/plants/info.js';
import { LivingPlant } from '../../src/plants/living-plant.js';
import { sizeOfPlant } from '../../src/plants/model.js';
import { makeSeed } from '../../src/plants/seed.js';
import { speciesDna } from '../../src/plants/species.js';
import { advanceState, PlantState } from '../../src/plants/state.js';
import { edited, expectSound, geometryOf, largestMove } from './support.js';

const heightOf = (plant: LivingPlant) => sizeOfPlant(plant.geometry).height;

describe('the stages', () => {
  it('make the same seed again from one DNA, and another once it is edited', () => {
    const dna = speciesDna('daisy');
    const lengthOf = () => makeSeed(dna, 2).body.parts.stem.end.length;
    const first = lengthOf();
    expect(lengthOf()).toBe(first);
    dna.genes.stem.length = 2 * dna.genes.stem.length[1];
    expect(lengthOf()).toBeCloseTo(2 * first, 9);
  });

  it('vary height between seeds, but not the number of petals', () => {
    const bodies = [1, 2, 3, 4, 5, 6].map((number) => makeSeed(speciesDna('daisy'), number).body.parts);
    expect(new Set(bodies.map(({ stem }) => stem.end.length)).size).toBe(6);
    for (const { stem, petals } of bodies) {
      expect(Math.abs(stem.end.length / 0.2 - 1)).toBeLessThan(0.15);
      expect(petals.end.count).toBe(26);
    }
  });

  it.each(['rose', 'oak', 'boulder'])('can each be rerun, in place, with the result of a fresh run: %s', (name) => {
    const seed = makeSeed(speciesDna(name), 3);
    const description = describePlant(currentInfo(seed, { age: 0.2, lod: 1 }));
    const geometry = buildGeometry(description);
    const info = currentInfo(seed, { age: 0.8, lod: 1 });
    const state = advanceState(new PlantState(), info, 0.4, { x: 6, z: 1 });
    expect(describePlant(info, state, description)).toBe(description);
    expect(buildGeometry(description, geometry)).toBe(geometry);
    const fresh = buildGeometry(describePlant(currentInfo(makeSeed(speciesDna(name), 3), { age: 0.8, lod: 1 }), state));
    for (const key of ['positions', 'normals', 'colours', 'uvs'] as const)
      expect(largestMove(geometry[key], fresh[key]), key).toBe(0);
    expect(buildGeometry(describePlant(currentInfo(seed)), geometry)).not.toBe(geometry);
  });

  it('bend a stem into the arc that its genes ask for', () => {
    const straight = { 'life.variation': 0, 'stem.length': 1, 'stem.lean': 0, 'stem.rise': 0, 'stem.wander': 0 };
    const { joints } = describePlant(currentInfo(makeSeed(edited('tulip', { ...straight, 'stem.curl': 90 }))));
    // The first organ's last joint ends a quarter circle of length 1, towards +Z.
    const [x, y, z] = joints.subarray(12 * 7);
    expect(Math.hypot(x, y - 2 / Math.PI, z - 2 / Math.PI)).toBeLessThan(0.003);
  });

  it('curl petals past their usual range into a bell', () => {
    const spread = (curl: number) =>
      sizeOfPlant(
        geometryOf(
          edited('cosmos', {
            'stem.count': 1,
            'leaves.count': 0,
            'inflorescence.sunward': 0,
            'inflorescence.nod': 0,
            'inflorescence.jitter': 0,
            'stem.lean': 0,
            'stem.curl': 0,
            'stem.wander': 0,
            'petals.curl': curl,
          }),
        ),
      ).radius;
    expect(spread(-240)).toBeLessThan(0.8 * spread(-120));
    expect(spread(-120)).toBeLessThan(0.8 * spread(0));
  });
});

describe('growth', () => {
  it.each(['sunflower', 'foxglove', 'rose', 'fern', 'oak', 'saguaro'])('of %s never pops', (name) => {
    const plant = new LivingPlant(name, { lod: 1 });
    const { positions } = plant.geometry;
    const size = Math.max(...Object.values(sizeOfPlant(geometryOf(name))));
    expect(heightOf(plant)).toBe(0);
    const before = positions.slice();
    let largest = 0;
    while (plant.age < 1) {
      plant.update(1 / 15);
      largest = Math.max(largest, largestMove(before, positions));
      before.set(positions);
    }
    expect(plant.geometry.positions).toBe(positions);
    expect(largest / size).toBeLessThan(0.035);
    expect(heightOf(plant)).toBeCloseTo(sizeOfPlant(geometryOf(name, { lod: 1 })).height, 2);
  });

  it('turns a green bud red in the same texture', () => {
    const plant = new LivingPlant('tulip', { age: 0.5, lod: 2 });
    const { pixels, width } = plant.materials[0].texture;
    const petal = 4 * (32 * width + 80);
    expect(pixels[petal + 1]).toBeGreaterThan(pixels[petal]);
    const version = plant.textureVersion;
    plant.update(100);
    expect(plant.materials[0].texture.pixels).toBe(pixels);
    expect(pixels[petal]).toBeGreaterThan(3 * pixels[petal + 1]);
    expect(plant.textureVersion).toBeGreaterThan(version);
  });
});

describe('water', () => {
  const thirsty = edited('tulip', {
    'life.variation': 0,
    'life.germination': 2,
    'life.duration': 100,
    'life.thirst': 52,
    'life.wilting': 20,
    'life.recovery': 4,
  });

  it('runs out, stops growth and wilts the plant, which recovers when watered', () => {
    const plant = new LivingPlant(thirsty);
    plant.update(52);
    const upright = heightOf(plant);
    plant.update(10);
    expect([plant.age, plant.state.water, plant.state.wilt]).toEqual([0.5, 0, 0.5]);
    plant.update(1000);
    expect(heightOf(plant)).toBeLessThan(0.9 * upright);
    plant.water();
    plant.update(4);
    expect([plant.age, plant.state.wilt]).toEqual([0.54, 0]);
    expect(heightOf(plant)).toBeGreaterThan(upright);
  });

  it('is caught up with by a saved garden, as if it had stayed open', () => {
    const open = new Garden();
    open.plant(thirsty, 1, 2, { seed: 9, lod: 2 });
    open.plant('boulder', 5, 5, { lod: 2 });
    open.update(10);
    const saved = open.save(1_000_000);
    for (let frame = 0; frame < 47 * 8; frame++) open.update(1 / 8);
    const [expected, reopened] = [open, Garden.load(saved, 1_047_000)].map((garden) => garden.plantings[0]);
    expect([reopened.x, reopened.z, reopened.plant.seed.dna]).toEqual([1, 2, thirsty]);
    expect(reopened.plant.state.wilt).toBeCloseTo(0.25, 9);
    expect(largestMove(reopened.plant.geometry.positions, expected.plant.geometry.positions)).toBeLessThan(1e-3);
    expect(Garden.load(saved, 0).plantings[0].plant.age).toBeCloseTo(0.08, 9);
    expect(Garden.load(saved, 4e12).plantings[0].plant.state.wilt).toBe(1);
  });

  it('refuses a broken or newer garden', () => {
    const garden = new Garden();
    garden.plant('daisy', 0, 0);
    expect(() => Garden.load(garden.save().replace('"water":1', '"water":7'))).toThrow(/plants\.0\.water/);
    expect(() => Garden.load(garden.save().replace('"count":26', '"count":-1'))).toThrow(/plant 0: gene petals\.count/);
    expect(() => Garden.load('{"version":2}')).toThrow(/newer/);
    expect(() => Garden.load('null')).toThrow(/garden/);
  });
});

describe('springs', () => {
  const info = currentInfo(
    makeSeed(edited('tulip', { 'life.variation': 0, 'life.stiffness': 1, 'life.damping': 0.05 })),
  );

  it('stay bounded at any frame time, in any wind', () => {
    const frame = fc.record({ power: fc.integer({ min: -60, max: 70 }), x: fc.integer({ min: -60, max: 60 }) });
    const stable = fc.property(fc.array(frame, { minLength: 100, maxLength: 200 }), (frames) => {
      const state = new PlantState();
      for (const { power, x } of frames) {
        advanceState(state, info, 10 ** (power / 10), { x, z: 3 });
        expect(state.springs.every((value, at) => at % 4 > 1 || Math.abs(value) < 8)).toBe(true);
      }
    });
    fc.assert(stable, { numRuns: 30, seed: 7 });
  });

  it.each([15, 60, 240])('ring down like a damped oscillator at %i frames a second', (rate) => {
    const state = new PlantState();
    state.springs[0] = 1;
    for (let frame = 0; frame < 2 * rate; frame++) advanceState(state, info, 1 / rate);
    const omega = 2 * Math.PI * (0.85 + 0.3 * state.tunings[0]);
    const ringing = omega * Math.sqrt(1 - 0.05 ** 2);
    const exact =
      Math.exp(-0.05 * omega * 2) * (Math.cos(2 * ringing) + ((0.05 * omega) / ringing) * Math.sin(2 * ringing));
    expect(Math.abs(state.springs[0] - exact)).toBeLessThan(0.01);
  });

  it('lean the plant downwind, and let it back in a calm', () => {
    const plant = new LivingPlant('sunflower', { age: 1, lod: 1 });
    const rest = plant.geometry.positions.slice();
    plant.update(3, { x: -10, z: 0 });
    expectSound(plant.geometry, 3);
    expect(
      plant.geometry.positions.reduce((sum, x, at) => sum + (at % 3 ? 0 : x - rest[at]), 0) / (rest.length / 3),
    ).toBeLessThan(-0.02);
    plant.update(60);
    expect(largestMove(rest, plant.geometry.positions)).toBeLessThan(1e-4);
    expect(() => plant.update(Number.NaN)).toThrow(/seconds/);
  });
});
