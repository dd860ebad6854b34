// What formulas know of the world.
import type { Arithmetic } from '../formula/arithmetic.js';
import { FUNCTIONS, type Signature } from '../formula/functions.js';
import type { Value } from '../formula/program.js';

/** Where in the pipeline a mask is used, in order. */
export const MASK_STAGES = ['base', 'erosion', 'steps', 'final'] as const;
export type MaskStage = (typeof MASK_STAGES)[number];

/** What the world pass can measure, with the first stage at which it can. */
export const MEASURES = {
  openSky: 'base',
  warmth: 'erosion',
  lapse: 'erosion',
  precipitation: 'erosion',
  borderWarmth: 'erosion',
  borderRain: 'erosion',
  flow: 'erosion',
  discharge: 'erosion',
  wetness: 'erosion',
  soilDepth: 'erosion',
  toSea: 'erosion',
  toLakes: 'erosion',
  toRivers: 'erosion',
  wear: 'steps',
  wearDepth: 'steps',
  deposits: 'steps',
  depositDepth: 'steps',
  toRoads: 'final',
  toSites: 'final',
} as const satisfies Record<string, MaskStage>;
export type Measure = keyof typeof MEASURES;

export interface WorldReader {
  readonly math: Arithmetic;
  readonly seaLevel: number;
  /** So many samples east and south. */
  height(east?: number, south?: number): Value;
  measure(name: Measure): Value;
}

interface Name {
  readonly description: string;
  read(world: WorldReader): Value;
}

/** The fall of the ground for each metre to the east, and to the north. */
function fallOf(world: WorldReader): Value[] {
  const { math } = world;
  const perMetre = math.safe(math.add('divide', math.constant(0.5), math.add('spacing')));
  const falls = [
    math.minus(world.height(-1, 0), world.height(1, 0)),
    math.minus(world.height(0, 1), world.height(0, -1)),
  ];
  return falls.map((fall) => math.times(fall, perMetre));
}

function curvatureOf(world: WorldReader): Value {
  const { math } = world;
  const above = (east: number, south: number): Value => math.minus(world.height(), world.height(east, south));
  const sum = math.plus(math.plus(above(-1, 0), above(1, 0)), math.plus(above(0, -1), above(0, 1)));
  return math.safe(math.add('divide', sum, math.add('spacing')));
}

/** `warmth` is the temperature at the level of the sea. */
export function cooled(world: WorldReader, warmth: Measure): Value {
  const { math } = world;
  const altitude = math.extreme('max', math.shifted(world.height(), -world.seaLevel), math.constant(0));
  return math.minus(world.measure(warmth), math.times(world.measure('lapse'), altitude));
}

function measured(measure: Measure, description: string): Name {
  return { description, read: (world) => world.measure(measure) };
}

function distanceTo(what: string, ...measures: Measure[]): Name {
  return {
    description: `Metres to the nearest ${what}; 0 on it.`,
    read(world): Value {
      const nearest = measures.map((name) => world.measure(name)).reduce((a, b) => world.math.extreme('min', a, b));
      return world.math.extreme('max', nearest, world.math.constant(0));
    },
  };
}

export const NAMES: Readonly<Record<string, Name>> = {
  x: { description: 'Metres east of the south-west corner.', read: ({ math }) => math.add('x') },
  y: { description: 'Metres north of the south-west corner.', read: ({ math }) => math.add('y') },
  height: { description: 'Of the ground, in metres.', read: (world) => world.height() },
  seaLevel: { description: "The recipe's, in metres.", read: ({ math, seaLevel }) => math.constant(seaLevel) },
  slope: {
    description: 'In degrees, from 0 for level to 90.',
    read(world): Value {
      const [east, north] = fallOf(world);
      return world.math.acuteAngle(world.math.hypot(east, north), world.math.constant(1));
    },
  },
  aspect: {
    description: 'The compass bearing that the slope faces, in degrees: 0 is north and 90 east.',
    read(world): Value {
      const [{ math }, [east, north]] = [world, fallOf(world)];
      const bearing = math.atan2(east, north);
      return math.choose(math.below(bearing, 0), math.shifted(bearing, 360), bearing);
    },
  },
  curvature: {
    description: 'How much the rise falls across one sample: up to about 0.5 on ridges, and below 0 in hollows.',
    read: curvatureOf,
  },
  occlusion: {
    description: 'The share of the sky that is in sight: 1 in the open, and less in gorges and creases.',
    read(world): Value {
      const { math } = world;
      const hollow = math.extreme('min', curvatureOf(world), math.constant(0));
      return math.clamp(math.times(world.measure('openSky'), math.shifted(math.scaled(hollow, 0.5), 1)));
    },
  },
  temperature: { description: "The year's mean, in °C.", read: (world) => cooled(world, 'warmth') },
  precipitation: measured('precipitation', 'In mm a year.'),
  flow: measured('flow', 'The water that passes: 1 in the largest river, and 0.2 less for each tenth of that.'),
  discharge: measured('discharge', 'The water that passes, in m³ a second.'),
  wetness: measured('wetness', 'Of the soil, from 0 to 1.'),
  soilDepth: measured('soilDepth', 'In metres.'),
  wear: measured('wear', 'What erosion took away, from 0 to 1 where it took most.'),
  wearDepth: measured('wearDepth', 'What erosion took away, in metres.'),
  deposits: measured('deposits', 'What erosion laid down, from 0 to 1 where it laid most.'),
  depositDepth: measured('depositDepth', 'What erosion laid down, in metres.'),
  waterDistance: distanceTo('sea, lake or river', 'toSea', 'toLakes', 'toRivers'),
  lakeDistance: distanceTo('lake', 'toLakes'),
  riverDistance: distanceTo('river', 'toRivers'),
  coastDistance: {
    description: "Metres to the sea's shore, from either side.",
    read: (world) => world.math.add('abs', world.measure('toSea')),
  },
  roadDistance: distanceTo('road', 'toRoads'),
  siteDistance: distanceTo('site', 'toSites'),
};

/** The functions that read more than their own values. */
export const WORLD_FUNCTIONS = {
  noise: {
    parameters: ['metres', 'octaves?', 'seed?'],
    description: 'Noise from about -1 to 1, with crests so many metres apart. It has 4 octaves by default.',
  },
  ridges: { parameters: ['metres', 'octaves?', 'seed?'], description: 'The same, with sharp crests.' },
  blur: { parameters: ['value', 'metres'], description: 'The value, smoothed over a radius.' },
  distance: {
    parameters: ['mask'],
    description: 'Metres to the nearest place where the mask is 0.5 or more; 0 there.',
  },
  biome: { parameters: ["'name'"], description: "A biome's share: 1 within it, 0.5 on its border, and 0 beyond." },
} as const satisfies Record<string, Signature>;

/** A name or a function, for editors and the manual. */
export interface FormulaName extends Partial<Signature> {
  readonly name: string;
  readonly description: string;
}

export const FORMULA_NAMES: readonly FormulaName[] = [
  ...Object.entries(NAMES).map(([name, { description }]) => ({ name, description })),
  ...Object.entries({ ...FUNCTIONS, ...WORLD_FUNCTIONS }).map(([name, { parameters, description }]) => ({
    name,
    parameters,
    description,
  })),
];
