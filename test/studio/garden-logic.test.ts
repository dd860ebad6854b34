import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { crossDna, mutateDna } from '../../src/plants/breeding.js';
import { parseDna, writeDnaJson } from '../../src/plants/dna.js';
import { speciesDna } from '../../src/plants/species.js';
import { carriedOver, namedApart } from '../../studio/garden/heredity.js';

const sample = (version: string) => JSON.parse(readFileSync(`test/fixtures/${version}/storage.json`, 'utf8'));
const flower = (petals: object, name = 'mine') => parseDna({ name, genes: { petals } });

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

/** The garden's state in a new tab. Its storage refuses to grow while `room.isFull`. */
async function tab(storage: Record<string, string>, room = { isFull: false }) {
  const methods = {
    getItem: (key) => storage[key] ?? null,
    removeItem: (key) => delete storage[key],
    setItem(key, text) {
      if (room.isFull) throw new DOMException('Full', 'QuotaExceededError');
      storage[key] = text;
    },
  };
  const events = new EventTarget();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  vi.resetModules();
  vi.stubGlobal('localStorage', Object.setPrototypeOf(storage, methods));
  vi.stubGlobal('document', { hidden: true });
  vi.stubGlobal('addEventListener', events.addEventListener.bind(events));
  const state = {
    ...(await import('../../studio/garden/bed.js')),
    ...(await import('../../studio/garden/shelf.js')),
    ...(await import('../../studio/garden/garden-state.js')),
    ...(await import('../../studio/garden/garden-saving.js')),
  };
  return {
    ...state,
    names: () => state.plantings.value.map(({ plant }) => plant.seed.dna.name).sort(),
    /** Gives false if the page objects. */
    hears: (event: string) => events.dispatchEvent(new Event(event, { cancelable: true })),
  };
}

describe('stored plants and species', () => {
  test.each(['v1/studio', 'v2/studio-garden'])('open whole from %s, and again', async (version) => {
    const [storage, old] = [sample(version), JSON.parse(sample('v1/studio')['verdure.garden']).plants];
    for (const _ of [1, 2]) {
      const { plantings, shelf, storedFaults, saving } = await tab(storage);
      expect([storedFaults(), saving().state]).toEqual([[], 'saved']);
      expect(shelf.value).toEqual([flower({ count: 7 })]);
      expect(plantings.value).toHaveLength(old.length);
      for (const { x, z, seed, dna, grown } of old) {
        const { plant } = plantings.value.find((planting) => planting.x === x && planting.z === z);
        expect([plant.seed.dna, plant.seed.number, plant.state.grown >= grown]).toEqual([parseDna(dna), seed, true]);
      }
    }
  });

  test.each(['{"version":9}', '{"version":1,"pla', 'null', '[]'])('stay as they are if they hold %s', async (text) => {
    const before = Object.fromEntries(
      ['garden', 'species', 'plant.a', 'species.a'].map((key) => [`verdure.${key}`, text]),
    );
    const storage = { ...before };
    const { sow, shelve, waterPlants, hears, storedFaults } = await tab(storage);
    sow(flower({}));
    shelve(flower({}));
    waterPlants();
    hears('visibilitychange');
    expect(storage).toMatchObject(before);
    expect(storedFaults().length).toBeGreaterThan(1);
    expect((await tab(storage)).names()).toEqual(['mine']);
  });

  test('keep their old keys until there is room for the new', async () => {
    const [storage, room] = [sample('v1/studio'), { isFull: true }];
    const { names, hears, sow, saving } = await tab(storage, room);
    expect([names().length, { ...storage }, hears('beforeunload')]).toEqual([5, sample('v1/studio'), true]);
    sow(flower({}));
    expect([saving().state, hears('beforeunload')]).toEqual(['failed', false]);
    room.isFull = false;
    vi.runOnlyPendingTimers();
    expect([saving().state, hears('beforeunload'), storage['verdure.garden']]).toEqual(['saved', true, undefined]);
    expect((await tab(storage)).names()).toHaveLength(6);
  });

  test('are not written by an idle tab, and a bed that was dug empty stays so', async () => {
    const storage = {};
    const [idle, busy] = [await tab(storage), await tab(storage)];
    for (const { id } of busy.plantings.value) busy.digUp(id);
    const before = { ...storage };
    idle.hears('visibilitychange');
    expect([{ ...storage }, (await tab(storage)).names()]).toEqual([before, []]);
  });

  test('do not live twice through the time that a tab was out of sight', async () => {
    const storage = {};
    const [hidden, busy] = [await tab(storage), await tab(storage)];
    busy.waterPlants();
    hidden.hears('storage');
    hidden.live(1e7);
    expect(hidden.chosen.value.plant.state.water).toBeGreaterThan(0.5);
  });
});

test('one drag is one step of undo, and the next drag another', async () => {
  const { sow, regrow, steps, chosen } = await tab({ 'verdure.planted': 'true' });
  const { id } = sow(flower({ count: 3 }));
  for (const [count, gesture] of [
    [4, 'drag'],
    [5, 'drag'],
    [5, 'done'],
    [6, 'drag'],
    [7, 'done'],
  ] as const)
    regrow(id, 'the change', () => ({ dna: flower({ count }) }), gesture);
  const counts = [];
  for (const move of ['undo', 'undo', 'undo', 'redo', 'redo', 'redo']) {
    await steps[move]();
    counts.push(chosen.value?.plant.seed.dna.genes.petals.count);
  }
  expect(counts).toEqual([5, 3, undefined, 3, 5, 7]);
});

test('undo leaves a plant that another tab has worked on', async () => {
  const storage = { 'verdure.planted': 'true' };
  const [one, two] = [await tab(storage), await tab(storage)];
  two.regrow(one.sow(flower({})).id, 'the change', () => ({ dna: flower({ count: 9 }) }));
  await expect(one.steps.undo()).rejects.toThrow('Another tab has changed mine');
  expect([one.names(), one.steps.labels()]).toEqual([['mine'], [undefined, undefined]]);
});

test('watering in a tab that has not yet heard of a gene edit keeps both', async () => {
  const storage = { 'verdure.planted': 'true' };
  const [editor, waterer] = [await tab(storage), await tab(storage)];
  const { id } = editor.sow(flower({ count: 3 }));
  waterer.waterPlants();
  const late = { ...storage };
  editor.regrow(id, 'the change', () => ({ dna: flower({ count: 9 }) }));
  editor.plantOf(id).plant.state.water = 0;
  Object.assign(storage, late);
  editor.hears('storage');
  const { seed, state } = (await tab(storage)).chosen.value.plant;
  expect([seed.dna.genes.petals.count, state.water > 0.9]).toEqual([9, true]);
});

describe.each(['at once', 'while the storage is full'])('two tabs that change one plant %s', (when) => {
  const withGene = (gene: object) => (dna) => ({
    dna: { ...dna, genes: { ...dna.genes, petals: { ...dna.genes.petals, ...gene } } },
  });
  /** Neither hears of the other until both have acted. Gives what a third tab then finds. */
  async function race(first, second) {
    const [storage, room] = [{ 'verdure.planted': 'true' }, { isFull: false }];
    const [one, two] = [await tab(storage, room), await tab(storage, room)];
    const { id } = one.sow(flower({ count: 3, colour: '#111111' }), { age: 0.1 });
    two.hears('storage');
    const before = { ...storage };
    room.isFull = when !== 'at once';
    first(one, id);
    Object.assign(storage, before);
    second(two, id);
    room.isFull = false;
    for (const each of [one, two, one, two]) each.hears('storage');
    const [found, ...held] = [await tab(storage), one, two].map(({ plantOf, heredityOf }) => {
      const own = plantOf(id);
      return own && { ...heredityOf(own).dna.genes.petals, age: own.plant.age.toFixed(1), season: own.plant.season };
    });
    expect([held, one.saving().state, two.saving().state]).toEqual([[found, found], 'saved', 'saved']);
    return found;
  }
  const count = (value: number) => (own, id) => own.regrow(id, 'it', withGene({ count: value }));
  const drag = (own, id) => {
    for (const colour of ['#222222', '#333333']) own.regrow(id, 'it', withGene({ colour }), 'drag');
  };

  test('keep both genes', async () => {
    expect(await race(count(9), drag)).toMatchObject({ count: 9, colour: ['#333333', '#333333'] });
  });

  test('keep a season and an age beside a gene', async () => {
    const tend = (own) => [own.setSeason('winter'), own.scrub(0.5)];
    expect(await race(tend, count(9))).toMatchObject({ count: 9, season: 'winter', age: '0.5' });
  });

  test('agree on a gene that both set', async () => {
    expect([7, 9]).toContain((await race(count(7), count(9))).count);
  });

  test('do not bring back one that was dug up by watering it', async () => {
    const dig = (own, id) => own.digUp(id);
    expect(await race(dig, (own) => own.waterPlants())).toBeUndefined();
  });
});

test('a change is carried over to a plant that has changed otherwise, and not to one that clashes', () => {
  const of = (petals, seed = 1) => ({ dna: flower(petals), seed });
  const [from, to] = [of({ count: 8 }), of({ count: 5 })];
  expect(carriedOver(of({ count: 8, width: 0.9 }, 2), from, to)).toEqual(of({ count: 5, width: 0.9 }, 2));
  expect(carriedOver(of({ count: 9 }), from, to)).toBeUndefined();
  const oak = { dna: speciesDna('oak'), seed: 1 };
  expect([carriedOver(from, from, oak), carriedOver(to, from, oak)]).toEqual([oak, undefined]);
});

test('different DNA gets a different, valid name, and stored DNA is recognised', () => {
  for (const name of ['a', 'x'.repeat(80), '🌷'.repeat(40), '花'.repeat(80)]) {
    const kept = [];
    for (const seed of [1, 2, 3, 2, 1]) {
      const dna = parseDna({ ...mutateDna(crossDna('tulip', 'rose', { seed }), { seed }), name });
      kept.push(parseDna(writeDnaJson(namedApart(dna, kept))));
    }
    expect(kept.map((dna) => kept.findIndex((other) => other.name === dna.name))).toEqual([0, 1, 2, 1, 0]);
  }
});
