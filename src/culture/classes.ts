// Colour classes: a colony's colour picks the soil, the vegetation and any game marker of the ground that it makes.
import * as z from 'zod';
import { channelsOf } from '../core/colour.js';
import { type Grid, mapGrid, quantile } from '../core/grid.js';
import { random } from '../core/hash.js';
import { clamp, hypot } from '../core/maths.js';
import { blur } from '../core/resample.js';
import type { PlotFrame } from './colouring.js';
import { labelPatches } from './patches.js';

const hex = z.string().regex(/^#[0-9a-f]{6}$/i, 'must be a colour such as "#e0c040", in quotes');
const word = z.string().min(1).max(64);

const classSchema = z.strictObject({
  name: word.describe('What the class is called.'),
  colour: hex.describe('Each part of a colony joins the class whose colour is nearest its own.'),
  paint: hex.optional().describe('The colour of its ground in pictures. Default: its own.'),
  soil: word.optional().describe('Passed on to your game.'),
  vegetation: word.optional().describe('Passed on to your game.'),
  marker: word.optional().describe('Each patch of the class gets a marker of this kind.'),
});
export const classesSchema = z.array(classSchema).min(1).max(32);
export type ColourClass = z.output<typeof classSchema>;

/** At the middle of a patch, in samples from the plot's top left; `height` runs from 0 to 1. */
export interface PatchMarker {
  readonly kind: string;
  readonly class: string;
  readonly column: number;
  readonly row: number;
  readonly height: number;
  readonly area: number;
}

/** Class 0, where nothing grows. */
export const BARE: ColourClass = {
  name: 'bare',
  colour: '#000000',
  paint: '#8fa060',
  soil: 'loam',
  vegetation: 'meadow',
};
export const DEFAULT_CLASSES: readonly ColourClass[] = [
  { name: 'white', colour: '#c8c8c8', paint: '#d8d4c4', soil: 'chalk', vegetation: 'alpine turf' },
  { name: 'cream', colour: '#b0a080', paint: '#a89c68', soil: 'sand', vegetation: 'scrub' },
  { name: 'yellow', colour: '#c0a830', paint: '#d0b050', soil: 'loess', vegetation: 'savanna', marker: 'treasure' },
  { name: 'red', colour: '#b84c30', paint: '#a85838', soil: 'laterite', vegetation: 'none', marker: 'portal' },
  { name: 'green', colour: '#589868', paint: '#2f6238', soil: 'humus', vegetation: 'forest' },
  { name: 'blue', colour: '#5868b8', paint: '#587888', soil: 'peat', vegetation: 'marsh', marker: 'spring' },
  { name: 'dark', colour: '#383430', paint: '#48423e', soil: 'basalt', vegetation: 'none', marker: 'lair' },
];

/** A colony is at least this high, and this many levels from the medium's colour. */
const [RISEN, LEAST_GAP] = [0.07, 14];
const SURVEYED = 3000;
const LEAST_PATCH = 6e-5;

/** Hue and saturation count for much more than brightness, which mostly shows how thick a colony is. */
function traitsOf(red: number, green: number, blue: number): [number, number, number] {
  const sum = red + green + blue + 60;
  return [(red - green) / sum, (red + green - 2 * blue) / (1.7 * sum), sum / 3400];
}

/** The middle colour of the low ground around the colonies, or failing that of the lowest. */
function mediumOf({ heights: { data }, colours }: PlotFrame): number[] {
  const some = Array.from({ length: SURVEYED }, (_, index) => Math.floor(random(1, index) * data.length));
  const near = some.filter((i) => data[i] > 0.01 && data[i] < RISEN);
  const bare = near.length > 20 ? near : some.sort((a, b) => data[a] - data[b]).slice(0, 50);
  return [0, 1, 2].map((channel) =>
    quantile(
      Float32Array.from(bare, (i) => colours[3 * i + channel]),
      0.5,
    ),
  );
}

/**
 * For each sample 0 where it is bare, or else its class counted from 1. The medium shows through thin growth, so colours
 * are first carried away from the medium's as far as dense growth is.
 */
export function classify(frame: PlotFrame, classes: readonly ColourClass[]): Uint8Array {
  const { heights, colours } = frame;
  const [medium, sigma] = [mediumOf(frame), Math.max(heights.columns, heights.rows) / 400];
  const [red, green, blue] = medium.map(
    (level, channel) =>
      blur(
        mapGrid(heights, (_, i) => colours[3 * i + channel] - level),
        sigma,
      ).data,
  );
  const gaps = mapGrid(heights, (height, i) => (height < RISEN ? 0 : hypot(red[i], green[i], blue[i]))).data;
  const dense =
    quantile(
      gaps.filter((gap, i) => i % 13 === 0 && gap > LEAST_GAP),
      0.8,
    ) || LEAST_GAP;
  const traits = classes.map(({ colour }) => traitsOf(...channelsOf(colour)));
  // Colours are looked up by their top five bits.
  const known = new Uint8Array(1 << 15);
  const nearest = (key: number): number => {
    const own = traitsOf(((key >> 10) << 3) + 4, (((key >> 5) & 31) << 3) + 4, ((key & 31) << 3) + 4);
    const apart = traits.map(([x, y, z]) => hypot(x - own[0], y - own[1], z - own[2]));
    return apart.indexOf(Math.min(...apart)) + 1;
  };
  const ids = new Uint8Array(gaps.length);
  for (let i = 0; i < ids.length; i++) {
    if (gaps[i] < Math.max(LEAST_GAP, 0.22 * dense)) continue;
    const reach = Math.max(1, (0.85 * dense) / gaps[i]);
    const bits = (channel: number, offsets: Float32Array): number =>
      clamp(medium[channel] + reach * offsets[i], 0, 255) >> 3;
    const key = (bits(0, red) << 10) | (bits(1, green) << 5) | bits(2, blue);
    known[key] ||= nearest(key);
    ids[i] = known[key];
  }
  return ids;
}

export function classColours(ids: Uint8Array, classes: readonly ColourClass[]): Uint8Array {
  const paints = Uint8Array.from([BARE, ...classes].flatMap(({ colour, paint = colour }) => channelsOf(paint)));
  const colours = new Uint8Array(3 * ids.length);
  for (let i = 0; i < colours.length; i++) colours[i] = paints[3 * ids[(i / 3) | 0] + (i % 3)];
  return colours;
}

/** Thin patches, such as the fringe where a colony's colour meets the medium's, get none. */
export function markersOf(ids: Uint8Array, heights: Grid, classes: readonly ColourClass[]): PatchMarker[] {
  const { columns, data } = heights;
  const marked = ids.map((id) => (classes[id - 1]?.marker ? id : 0));
  const { labels, patches } = labelPatches(marked, heights);
  const cores = patches.map(() => ({ count: 0, at: 0, gap: Infinity }));
  for (let i = columns; i < labels.length - columns; i++) {
    const label = labels[i];
    if (label === 0 || [-1, 1, -columns, columns].some((step) => labels[i + step] !== label)) continue;
    const [core, patch] = [cores[label - 1], patches[label - 1]];
    const gap = Math.abs((i % columns) - patch.column) + Math.abs(Math.floor(i / columns) - patch.row);
    core.count++;
    if (gap < core.gap) Object.assign(core, { at: i, gap });
  }
  return patches.flatMap(({ area }, index) => {
    const { count, at } = cores[index];
    if (count < 0.4 * area || area < LEAST_PATCH * ids.length) return [];
    const { name, marker = '' } = classes[ids[at] - 1];
    return [
      {
        kind: marker,
        class: name,
        column: at % columns,
        row: Math.floor(at / columns),
        height: +data[at].toFixed(4),
        area,
      },
    ];
  });
}
