// Follows the dishes of a sequence. The first frame gives the reference; each frame then gives a reading of each dish,
// from the reference and one earlier reading alone. All of it is plain data.
import { type Grid, quantile } from '../core/grid.js';
import { random } from '../core/hash.js';
import type { RgbImage } from '../core/host.js';
import { cos, hypot, sin } from '../core/maths.js';
import { moveBetween, patternOf } from './alignment.js';
import { type Backdrop, type Polarity, writeContrast } from './contrast.js';
import { type Dish, dishesIn, type Overview, overviewOf, rimAt, wholePicture } from './dishes.js';
import { withCultureKernels } from './kernels.js';
import { type Floor, findMedium, followMedium, type Medium, someOf } from './medium.js';
import { dishView } from './plots.js';
import {
  brightnessOf,
  type DishPose,
  type DishWindow,
  interleaved,
  type Planes,
  planesOf,
  seenFrom,
} from './sampling.js';

/** What the first frame shows of a dish, on a survey of at most 256 samples a side. */
export interface DishReference {
  readonly dish: Dish;
  readonly view: DishWindow;
  readonly floor: Floor;
  readonly medium: Medium;
  readonly light: number;
  readonly threshold: number;
  /** The share of the rim that showed. */
  readonly rimSupport: number;
  /** Dust, scratches and reflections on a blank first frame, as contrast. */
  readonly blemishes: Float32Array;
}

/** What one frame passes on to the next. */
export interface TrackingState {
  readonly pose: DishPose;
  readonly pattern: Grid;
}

export interface Reading extends TrackingState {
  readonly backdrop: Backdrop;
  /** Contrast on the survey's floor, of each sign. */
  readonly paler: Float32Array;
  readonly darker: Float32Array;
}

/** For a lone dish, and for each of many. */
const SURVEY_SAMPLES = [256, 176];
/** Contrast beyond this in the first frame is a culture, not a blemish. */
const STRONGEST_BLEMISH = 0.07;

export function tracesOf(readings: readonly Reading[]): TrackingState[] {
  return readings.map(({ pose, pattern }) => ({ pose, pattern }));
}

function floorOf({ floor }: Dish, { x, y, step, columns, rows }: DishWindow): Floor {
  const samples = new Int32Array(columns * rows);
  let count = 0;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (!floor || hypot(x + column * step - floor.x, y + row * step - floor.y) < floor.radius - step)
        samples[count++] = row * columns + column;
    }
  }
  return { columns, rows, samples: samples.slice(0, count) };
}

/** The sensor's noise, from pairs of pixels far enough apart that compression has not made them alike. */
function grainOf({ columns, samples }: RgbImage, { x, y, step }: DishWindow, floor: Floor): number {
  const gaps = Float32Array.from(someOf(floor.samples, 2000), (sample) => {
    const column = Math.min(
      columns - 3,
      Math.round(x + (sample % floor.columns) * step + random(1, sample) * (step - 1) * 0.5),
    );
    const at = 3 * (Math.max(0, Math.floor(y + Math.floor(sample / floor.columns) * step)) * columns + column);
    return (
      hypot(samples[at] - samples[at + 6], samples[at + 1] - samples[at + 7], samples[at + 2] - samples[at + 8]) || 0
    );
  });
  return quantile(gaps, 0.4) / 2 / (samples instanceof Uint16Array ? 65535 : 255);
}

function contrastOn(
  colours: Planes,
  backdrop: Backdrop,
  floor: Floor,
  polarities: readonly Polarity[],
): Float32Array[] {
  return withCultureKernels((kernels) => {
    const [address, out] = [kernels.put(interleaved(colours)), kernels.floats(colours[0].length)];
    return polarities.map((polarity) => {
      writeContrast(kernels, out, address, backdrop.view, backdrop, polarity);
      const all = kernels.f32(out, colours[0].length);
      const onFloor = new Float32Array(all.length);
      for (let index = 0; index < floor.samples.length; index++)
        onFloor[floor.samples[index]] = all[floor.samples[index]];
      return onFloor;
    });
  });
}

function blemishesOf(contrast: Float32Array, { columns, samples }: Floor, threshold: number): Float32Array {
  const blemishes = new Float32Array(contrast.length);
  const strong = samples.filter((i) => contrast[i] > STRONGEST_BLEMISH);
  if (strong.length > 0.004 * samples.length) return blemishes;
  for (const i of samples.filter((sample) => contrast[sample] > 0)) {
    const blemish = Math.min(1.5 * (contrast[i] + threshold), STRONGEST_BLEMISH);
    for (const step of [0, -1, 1, -columns, columns]) blemishes[i + step] = Math.max(blemishes[i + step], blemish);
  }
  return blemishes;
}

/** `asOne` takes the whole picture as one culture. A `lone` picture has no later frames that outgrow its blemishes. */
export function referenceOf(picture: RgbImage, { asOne, lone }: { asOne: boolean; lone: boolean }): DishReference[] {
  const overview = asOne ? undefined : overviewOf(picture);
  const found = overview ? dishesIn(overview) : [];
  return (found.length > 0 ? found : [wholePicture(picture)]).map((dish) => {
    const view = dishView(dish, picture, 0, SURVEY_SAMPLES[Number(found.length > 2)]);
    const [colours, floor] = [planesOf(picture, view), floorOf(dish, view)];
    const medium = findMedium(colours, floor);
    const grey = brightnessOf(medium.colours);
    const light = Math.max(0, floor.samples.reduce((sum, i) => sum + grey[i], 0) / floor.samples.length);
    const threshold = 0.008 + Math.max(3 * medium.spread, 2 * grainOf(picture, view, floor));
    const contrast = (): Float32Array =>
      contrastOn(colours, { view, colours: interleaved(medium.colours), light, gain: 1, threshold }, floor, [
        'both',
      ])[0];
    const blemishes = lone ? new Float32Array(grey.length) : blemishesOf(contrast(), floor, threshold);
    const rimSupport = overview && dish.floor ? rimAt(overview, dish).support : 0;
    return { dish, view, floor, medium, light, threshold, rimSupport, blemishes };
  });
}

function readAt(picture: RgbImage, reference: DishReference, pose: DishPose, isFirst: boolean = false): Reading {
  const { view, floor, light, threshold } = reference;
  const colours = planesOf(picture, view, pose);
  // The light stays with the scanner when the dish turns.
  const known = { ...reference.medium, colours: seenFrom(reference.medium.colours, view, pose) };
  const { medium, gain } = isFirst ? { medium: known.colours, gain: 1 } : followMedium(colours, known, floor);
  const backdrop = { view, colours: interleaved([...medium, reference.blemishes]), light, gain, threshold };
  const [paler, darker] = contrastOn(colours, backdrop, floor, ['paler', 'darker']);
  const signed = new Float32Array(paler.length);
  for (let i = 0; i < signed.length; i++) signed[i] = paler[i] - darker[i];
  return { pose, backdrop, paler, darker, pattern: patternOf(signed, floor) };
}

/** The pose with the shift that brings it to where the rim now is. */
function followingRim(
  pose: DishPose,
  { dish, rimSupport }: DishReference,
  overview: Overview,
  dishes: () => Dish[],
): DishPose {
  const expected = { x: dish.x + pose.east, y: dish.y + pose.south, radius: dish.radius };
  const away = ({ x, y }: Pick<Dish, 'x' | 'y'>): number => hypot(x - expected.x, y - expected.y);
  const near = rimAt(overview, expected);
  const isNear = near.support > 0.85 * rimSupport;
  const candidates = isNear ? [near] : dishes().filter(({ radius }) => Math.abs(radius / dish.radius - 1) < 0.04);
  const [rim] = candidates.sort((a, b) => away(a) - away(b));
  if (!rim || away(rim) < 0.7 * overview.view.step || away(rim) > 1.5 * dish.radius) return pose;
  return { ...pose, east: rim.x - dish.x, south: rim.y - dish.y };
}

function isWhole({ x, y, radius, floor }: Dish, { columns, rows }: RgbImage): boolean {
  return floor !== null && Math.min(x, y, columns - x, rows - y) > 0.85 * radius;
}

/** Reads each dish of a frame, following it from `earlier` if it has been moved or turned. The first has none. */
export function readFrame(
  picture: RgbImage,
  references: readonly DishReference[],
  earlier?: readonly TrackingState[],
): Reading[] {
  let overview: Overview | undefined;
  let dishes: Dish[] | undefined;
  return references.map((reference, index) => {
    const { dish, view } = reference;
    const before = earlier?.[index];
    if (!before) return readAt(picture, reference, { x: dish.x, y: dish.y, angle: 0, east: 0, south: 0 }, true);
    let { pose } = before;
    if (isWhole(dish, picture)) {
      overview ??= overviewOf(picture);
      pose = followingRim(pose, reference, overview, () => {
        dishes ??= dishesIn(overview as Overview);
        return dishes;
      });
    }
    const reading = readAt(picture, reference, pose);
    const move = moveBetween(before.pattern, reading.pattern, pose !== before.pose);
    if (!move) return reading;
    // The move turns about the survey's middle, and is measured along the axes of the dish as it lay before.
    const [x, y] = [
      view.x + ((view.columns - 1) * view.step) / 2 - pose.x,
      view.y + ((view.rows - 1) * view.step) / 2 - pose.y,
    ];
    const [along, aside] = [cos(move.angle), sin(move.angle)];
    const [dx, dy] = [
      move.east * view.step + x - (x * along - y * aside),
      move.south * view.step + y - (x * aside + y * along),
    ];
    const east = pose.east + dx * cos(pose.angle) - dy * sin(pose.angle);
    const south = pose.south + dx * sin(pose.angle) + dy * cos(pose.angle);
    return readAt(picture, reference, { ...pose, angle: pose.angle + move.angle, east, south });
  });
}
