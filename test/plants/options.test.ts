import { expect, it } from 'vitest';
import * as plants from '../../src/entries/plants.js';

const callers = {
  growPlant: (options) => plants.growPlant('daisy', options),
  currentInfo: (options) => plants.currentInfo(plants.makeSeed('daisy'), options),
  LivingPlant: (options) => new plants.LivingPlant('daisy', options),
  'Garden.plant': (options) => new plants.Garden().plant('daisy', 0, 0, options),
  crossDna: (options) => plants.crossDna('daisy', 'rose', options),
  mutateDna: (options) => plants.mutateDna('daisy', options),
  randomDna: (options) => plants.randomDna('flower', options),
  dnaToJson: (options) => plants.dnaToJson('daisy', options),
};

it.each(Object.entries(callers))('%s refuses an unknown option, and a value in place of options', (_, call) => {
  expect(() => call({})).not.toThrow();
  expect(() => call({ height: 2 })).toThrow(/has no option "height".* It has: /);
  for (const value of [7, 'winter', true, null]) expect(() => call(value)).toThrow(/takes its options as an object/);
});

it('names the nearest option', () => {
  expect(() => callers.growPlant({ seasons: 'winter' })).toThrow(
    'growPlant has no option "seasons". Did you mean "season"? It has: seed, age, season, lod, crowding, form, impostor.',
  );
});

it('refuses options in place of a seed', () => {
  expect(() => plants.makeSeed('daisy', { seed: 2 })).toThrow(/seed must be a whole number/);
  expect(() => new plants.PlantState({ seed: 2 })).toThrow(/seed must be a whole number/);
});

it.each([new Date(0), Number.NaN, -1])('saves no garden at the time %s, since it could not be opened', (now) => {
  const garden = new plants.Garden();
  expect(() => garden.save(now)).toThrow(/now must be a number/);
  expect(() => plants.Garden.load(garden.save(), now)).toThrow(/now must be a number/);
});
