import { InputError } from '../core/errors.js';
import type { Host, RgbImage } from '../core/host.js';
import type { Dish } from './dishes.js';
import type { CultureSettings } from './options.js';
import { listFrames, type OnSkip, type PictureFrame, sizeText, unlessFaulty } from './pictures/frames.js';
import { type Plot, plotsOf } from './plots.js';
import { fittedScales, type HeightScale } from './scale.js';
import { liftFor, type Scan, scanOf } from './scan.js';
import { type DishReference, type Reading, readFrame, referenceOf, type TrackingState, tracesOf } from './tracking.js';

/** A finished time-lapse, or one picture. */
export interface Sequence {
  readonly frames: readonly PictureFrame[];
  readonly dishes: readonly Dish[];
  readonly plots: readonly Plot[];
  readonly scales: readonly HeightScale[];
  readonly simulated: boolean;
  /** Undefined for a frame that proves to be damaged. Dishes are followed best when frames are asked for in order. */
  scan(index: number): Promise<Scan | undefined>;
}

export interface SequenceContext {
  readonly seed?: number;
  warn(message: string): void;
}

/** This many frames, spread over the sequence, set its scale, and lead to any other frame without all between. */
const KEY_FRAMES = 7;

export async function sequenceOf(
  listed: readonly PictureFrame[],
  settings: CultureSettings,
  { seed = 1, warn }: SequenceContext,
): Promise<Sequence> {
  const frames = [...listed];
  const damaged = new Set<PictureFrame>();
  const faults: string[] = [];
  const load = async (frame: PictureFrame): Promise<RgbImage | undefined> => {
    const onSkip: OnSkip = (name, cause) => {
      damaged.add(frame);
      faults.push(`${name}: ${cause}`);
      if (listed.length > 1) warn(`skipped ${name}: ${cause}`);
    };
    const picture = damaged.has(frame) ? undefined : await unlessFaulty(frame.name, frame.load(), onSkip);
    if (!picture || sizeText(picture) === sizeText(frame)) return picture;
    return void onSkip(frame.name, `it has ${sizeText(picture)} pixels, and the others ${sizeText(frame)}`);
  };

  let references: DishReference[] | undefined;
  const keys = new Map<number, Reading[]>();
  // The last picture is kept until another is asked for, as it is the one most often wanted.
  let last: RgbImage | undefined;
  // A function of its own, so that a frame's picture is free before the next is decoded.
  const readKey = async (index: number): Promise<boolean> => {
    const picture = await load(frames[index]);
    if (!picture) return false;
    references ??= referenceOf(picture, { asOne: settings.dishes === 'none', lone: frames.length === 1 });
    keys.set(index, readFrame(picture, references, [...keys.values()].at(-1)));
    last = index === frames.length - 1 ? picture : undefined;
    return true;
  };
  for (let key = 0; key < KEY_FRAMES && frames.length > 0; key++) {
    const index = Math.round((key * (frames.length - 1)) / (KEY_FRAMES - 1));
    if (keys.has(index) || (await readKey(index))) continue;
    frames.splice(index, 1);
    key--;
  }
  if (!references) throw new InputError(faults.length === 1 ? faults[0] : 'every frame is damaged');
  // The last sound frame may have been read before those after it proved damaged.
  last ??= await load(frames[frames.length - 1]);
  const scales = fittedScales(
    references,
    [...keys.values()],
    settings.colonies === 'auto' ? undefined : settings.colonies,
  );
  const fitted = { references, scales, settings, seed };
  const calibration = { ...fitted, lift: last && liftFor(last, [...keys.values()][keys.size - 1], fitted) };
  const dishes = references.map(({ dish }) => dish);
  let latest = { index: 0, traces: [] as TrackingState[] };

  const scan = async (index: number): Promise<Scan | undefined> => {
    if (index !== frames.length - 1) last = undefined;
    const picture = last ?? (await load(frames[index]));
    if (!picture) return undefined;
    const key = Math.max(...[...keys.keys()].filter((known) => known <= index));
    const earlier = latest.index > key && latest.index <= index ? latest.traces : keys.get(key);
    const readings = keys.get(index) ?? readFrame(picture, calibration.references, earlier);
    latest = { index, traces: tracesOf(readings) };
    return scanOf(picture, readings, calibration);
  };
  const simulated = frames.some((frame) => frame.simulated);
  return { frames, dishes, plots: plotsOf(dishes, frames[0], settings), scales, simulated, scan };
}

/** Opens a folder of frames, an animated GIF or one picture. */
export async function openSequence(
  path: string,
  settings: CultureSettings,
  host: Host,
  context: SequenceContext,
): Promise<Sequence> {
  const frames = await listFrames(path, settings, host, (name, cause) => context.warn(`skipped ${name}: ${cause}`));
  return sequenceOf(frames, settings, context);
}
