import { type Channels, channelsOf, clamp } from 'verdure/internal';

export type ColourStop = readonly [value: number, colour: string];

export interface Ramp {
  readonly title: string;
  readonly unit: string;
  /** In rising order. The legend spaces them evenly. */
  readonly stops: readonly ColourStop[];
}

export interface LegendEntry {
  readonly label: string;
  readonly colour: string;
  /** Of the land. */
  readonly share?: number;
}

export interface Legend {
  readonly ramp?: Ramp;
  readonly swatches?: readonly LegendEntry[];
}

/** Colours spread evenly from `least` to `greatest`. */
export function evenStops(colours: readonly string[], least: number, greatest: number): ColourStop[] {
  const span = Math.max(greatest - least, 1e-3);
  return colours.map((colour, index) => [least + (span * index) / (colours.length - 1), colour]);
}

/** Opaque RGBA for each value. */
export function colourise(values: Float32Array, { stops }: Ramp): Uint8Array {
  const colours = stops.map(([, colour]) => channelsOf(colour));
  const pixels = new Uint8Array(4 * values.length).fill(255);
  for (let i = 0; i < values.length; i++) {
    let upper = 1;
    while (upper < stops.length - 1 && values[i] > stops[upper][0]) upper++;
    const from = stops[upper - 1][0];
    const share = clamp((values[i] - from) / (stops[upper][0] - from || 1), 0, 1);
    for (let channel = 0; channel < 3; channel++) {
      const low = colours[upper - 1][channel];
      pixels[4 * i + channel] = low + (colours[upper][channel] - low) * share;
    }
  }
  return pixels;
}

export function tint(pixels: Uint8Array, index: number, colour: Channels, opacity: number): void {
  for (let channel = 0; channel < 3; channel++)
    pixels[4 * index + channel] += (colour[channel] - pixels[4 * index + channel]) * opacity;
}

const SEA = ['#16334f', '#4f93b0'];
const LAND = ['#5c8f5a', '#b9bd77', '#b08a5c', '#8b7466', '#f4f2ee'];

export function heightRamp([least, greatest]: readonly [number, number], seaLevel: number): Ramp {
  const hasSea = least < seaLevel && seaLevel < greatest;
  const stops = hasSea
    ? [...evenStops(SEA, least, seaLevel), ...evenStops(LAND, seaLevel, greatest)]
    : evenStops(LAND, least, greatest);
  return { title: 'Height', unit: 'm', stops };
}

/** The usual colours of height would put meadows in a desert, and snow on it. */
const LANDFORM_COLOURS: ReadonlyMap<unknown, readonly string[]> = new Map([
  ['hills', ['#5c8f5a', '#8fae6a', '#c2c083']],
  ['canyon', ['#8a5238', '#c07a4c', '#d9b382']],
  ['desert', ['#dcc28e', '#c9a06a', '#96725a']],
  ['tropical', ['#6aa552', '#3f8448', '#9db078']],
]);

export function landformRamp(landform: unknown, [least, greatest]: readonly [number, number]): Ramp {
  return { title: 'Height', unit: 'm', stops: evenStops(LANDFORM_COLOURS.get(landform) ?? LAND, least, greatest) };
}

/** One colour is one temperature in every world. */
const TEMPERATURES: readonly ColourStop[] = [
  [-25, '#3b2c85'],
  [-15, '#3d5fb5'],
  [-5, '#6aa8d8'],
  [0, '#cfe8f0'],
  [5, '#a3d6a8'],
  [10, '#e4e58a'],
  [15, '#f7c65c'],
  [20, '#f2913f'],
  [25, '#dc5331'],
  [35, '#8f1d32'],
];

export function temperatureRamp([least, greatest]: readonly [number, number]): Ramp {
  const first = Math.max(
    0,
    TEMPERATURES.findLastIndex(([celsius]) => celsius <= least),
  );
  const last = TEMPERATURES.findIndex(([celsius]) => celsius >= greatest);
  const from = Math.min(first, TEMPERATURES.length - 2);
  const stops = TEMPERATURES.slice(from, last < 0 ? undefined : Math.max(last + 1, from + 2));
  return { title: 'Yearly mean', unit: '°C', stops };
}

export const RAIN: Ramp = {
  title: 'Precipitation',
  unit: 'mm a year',
  stops: [
    [0, '#c9975b'],
    [250, '#e9d59b'],
    [700, '#b5d99c'],
    [1300, '#4fb0ae'],
    [2000, '#2a6fb0'],
    [4000, '#35317f'],
  ],
};

export const MOISTURE: Ramp = {
  title: 'Humidity of the air',
  unit: '%',
  stops: evenStops(['#b9814a', '#e6d3a3', '#e8f0e8', '#84c5c9', '#2b7a99'], 0, 100),
};

export function windRamp(fastest: number): Ramp {
  const stops = evenStops(['#2c3358', '#35608d', '#3f9a9b'], 0, Math.max(2, 2 * Math.ceil(fastest / 2)));
  return { title: 'Wind speed', unit: 'm/s', stops };
}

export function erosionRamp(deepest: number, thickest: number): Ramp {
  const stops = [...evenStops(['#9c4a2f', '#d9a070', '#e4dfd3'], -deepest, 0), [thickest, '#4d9c8f'] as const];
  return { title: 'Worn (−) and laid down (+)', unit: 'm', stops };
}

/** The default biomes' own colours are their plants', which are too alike to tell apart in a key. */
const BIOME_KEY: ReadonlyMap<string, string> = new Map([
  ['ice', '#cfe3ee'],
  ['tundra', '#9c94ad'],
  ['taiga', '#3c7585'],
  ['steppe', '#c9c273'],
  ['temperate-forest', '#6aa84f'],
  ['temperate-rainforest', '#2e9478'],
  ['shrubland', '#b07c58'],
  ['desert', '#ebcb94'],
  ['savanna', '#dd9f3c'],
  ['tropical-forest', '#9cc52f'],
  ['rainforest', '#1f6e35'],
]);

export function keyColour({ name, colour }: { readonly name: string; readonly colour: string }): string {
  return BIOME_KEY.get(name) ?? colour;
}
