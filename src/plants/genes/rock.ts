import { amount, colour, count, degrees, fraction, part, size, timing, varied } from './gene.js';

export const ROCK = {
  stone: part({
    count: count(1, 12, 1, 'Stones in the group'),
    ...timing(0, 1),
    width: size(amount('m', 0.1, 10, 2, 'Width of the largest'), 0.1, 0.2),
    height: varied(amount('', 0.2, 2, 0.7, 'Height, as a share of the width'), 0.2),
    depth: varied(amount('', 0.3, 1, 0.8, 'Depth, as a share of the width'), 0.15),
    lastSize: amount('', 0.1, 1, 0.25, 'Size of the smallest, as a share of the largest'),
    scatter: amount('', 0.2, 2, 0.7, 'Radius of the group, as a share of the width'),
    tilt: degrees(0, 45, 10, 'How far the stones lean'),
    sunk: amount('', 0.1, 0.6, 0.38, 'Share of the height that lies under ground'),
    facets: count(0, 40, 18, 'Flat faces broken from each'),
    sharpness: fraction(0.7, 'Sharpness of the edges between faces'),
    roughness: fraction(0.3, 'Height of lumps'),
    strata: fraction(0, 'Depth of the ledges between beds'),
  }),
  surface: part({
    colour: colour(0x8c8880, 'Main colour'),
    stainColour: colour(0x75695a, 'Colour of stains and beds'),
    scale: amount('m', 0.3, 6, 1.6, 'Width of stone that the texture covers'),
    grain: fraction(0.5, 'Strength of the speckle'),
    cracks: fraction(0.4, 'Strength of the cracks'),
    moss: fraction(0, 'Share of the top that moss covers'),
    mossColour: colour(0x566b2a, 'Colour of the moss'),
    snow: fraction(0.7, 'Share of the top that snow covers in winter'),
  }),
};
