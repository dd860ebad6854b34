import { expect, it } from 'vitest';
import { lookFromAbove } from '../../src/plants/look.js';
import { edited } from './support.js';

it.each([
  ['oak', 'leaf.colour'],
  ['date-palm', 'fronds.colour'],
  ['meadow-grass', 'tuft.colour'],
  ['saguaro', 'bark.colour'],
  ['boulder', 'surface.colour'],
])('from above, %s has its %s', (species, gene) => {
  expect(lookFromAbove(edited(species, { [gene]: '#c01020' }), 'summer')).toEqual({ colour: 0xc01020, opacity: 1 });
});

it.each([
  ['poppy', 'petals.colour'],
  ['foxglove', 'corona.colour'],
])('from above, %s shows its %s', (species, gene) => {
  const blue = (colour) => lookFromAbove(edited(species, { [gene]: colour }), 'summer').colour & 255;
  expect(blue('#0000ff') - blue('#000000')).toBe(153);
});
