// `verdure culture frames`: a sequence as files.
import { readdir, readFile, realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { InputError, refuseNewer } from '../../core/errors.js';
import type { Pool } from '../../core/pool.js';
import { decodeText, jsonFields } from '../../core/text.js';
import { BARE, type ColourClass, classColours, classify, DEFAULT_CLASSES, markersOf } from '../../culture/classes.js';
import type { Colouring } from '../../culture/colouring.js';
import { dishFacts } from '../../culture/dishes.js';
import type { CultureSettings } from '../../culture/options.js';
import { colouredGround } from '../../culture/plot-frame.js';
import { isSquarePlot, isWholeDish, type Plot, plotFacts, plotNamed } from '../../culture/plots.js';
import { previewFrame } from '../../culture/preview.js';
import type { Scan } from '../../culture/scan.js';
import { openSequence, type Sequence } from '../../culture/sequence.js';
import { BuildFolder, type FolderKind } from '../../disk/build-folder.js';
import { listText, ReplaceRule } from '../../disk/replace-rule.js';
import { encodePng } from '../../formats/png-writer.js';
import { nodeCodecs } from '../../node/codecs.js';
import { nodeHost } from '../../node/host.js';
import { plotPool } from './plot-pool.js';
import { previewGif } from './preview-gif.js';
import { startCounting, TABLE_NAMES } from './tables.js';

export interface FramesOptions {
  /** Their ids, or `all` for every square plot. Default: the crop, or else each whole dish. */
  readonly plots?: readonly string[];
  readonly colour?: Colouring;
  readonly classes?: readonly ColourClass[];
  /** Where the classes were read from. */
  readonly classesFile?: string;
  /** Minutes from one file to the next, where the pictures do not say. */
  readonly interval?: number;
  /** Of a dish, in millimetres. */
  readonly diameter: number;
  readonly count: boolean;
  readonly preview: boolean;
  readonly threads?: number;
  readonly force?: boolean;
  readonly signal?: AbortSignal;
  warn(message: string): void;
  onProgress?(done: number, total: number): void;
}

export interface FramesManifest {
  readonly kind: typeof KIND;
  readonly version: number;
  readonly simulated: boolean;
  readonly settings: CultureSettings;
  readonly dishes: readonly object[];
  readonly plots: readonly object[];
  readonly classes?: readonly object[];
  readonly frames: { index: number; source: string; hours?: number; heights: string[] }[];
  readonly warnings: readonly string[];
}

const [KIND, VERSION] = ['verdure culture frames', 1] as const;
const MOST_PREVIEW_FRAMES = 60;
const MANIFEST = 'manifest.json';
const FRAME_NAME = /^(d\d+(p\d+)?|crop)_(\d{4,})\.(png|json)$/;
const FRAMES_FOLDER: FolderKind = {
  noun: '"culture frames"',
  manifest: '.verdure-frames.json',
  staging: '.verdure-frames-',
};

/** The files in a folder that are named as frames are. */
async function framesIn(out: string): Promise<{ name: string; folder: string; plot: string; index: number }[]> {
  const lists = ['.', 'colour', 'classes'].map(async (folder) =>
    (await readdir(join(out, folder)).catch((): string[] => [])).flatMap((name) => {
      const parts = FRAME_NAME.exec(name);
      return parts ? [{ name: posix.join(folder, name), folder, plot: parts[1], index: Number(parts[3]) }] : [];
    }),
  );
  return (await Promise.all(lists)).flat();
}

/** Refuses, before the work, whatever is in the way of this many frames of these plots. */
async function claimAll(
  output: BuildFolder,
  plots: readonly Plot[],
  total: number,
  { colour, count, preview }: FramesOptions,
): Promise<void> {
  const manifest = join(output.folder, MANIFEST);
  const { kind, version } = jsonFields(await readFile(manifest).then(decodeText, () => ''));
  if (kind === KIND) refuseNewer(version, VERSION, manifest);
  const folders = ['.', ...(colour ? ['colour'] : []), ...(colour === 'classes' ? ['classes'] : [])];
  const ids = new Set(plots.map(({ id }) => id));
  const taken = (await framesIn(output.folder)).filter(
    ({ folder, plot, index }) => folders.includes(folder) && ids.has(plot) && index < total,
  );
  const others = [MANIFEST, ...(count ? TABLE_NAMES : []), ...(preview ? ['preview.gif'] : [])];
  await output.claim([...others, ...taken.map(({ name }) => name)]);
}

function chosenPlots({ plots }: Sequence, ids: readonly string[] = []): Plot[] {
  if (ids.length === 0) return plots[0].id === 'crop' ? [plots[0]] : plots.filter(isWholeDish);
  if (ids.includes('all') && !plots.some(isSquarePlot))
    throw new InputError('no square plot fits in these dishes; give a smaller --plot-size');
  return [...new Set(ids.flatMap((id) => (id === 'all' ? plots.filter(isSquarePlot) : plotNamed(plots, id))))];
}

function hoursOf({ frames }: Sequence, interval?: number): (number | undefined)[] {
  if (interval !== undefined) return frames.map(({ place = 0 }) => (place * interval) / 60);
  const rising = frames.every(
    ({ taken }, index) => taken !== undefined && !(taken <= (frames[index - 1]?.taken ?? -Infinity)),
  );
  return frames.map(({ taken = 0 }) => (rising ? (taken - (frames[0].taken ?? 0)) / 3_600_000 : undefined));
}

/** The colour files of one plot in one frame, by their paths. */
function colourFiles(
  scan: Scan,
  plot: Plot,
  name: string,
  { colour, classes = DEFAULT_CLASSES }: FramesOptions,
): [string, Uint8Array | string][] {
  const png = (samples: Uint8Array, channels: 1 | 3): Uint8Array =>
    encodePng(samples, { ...plot.view, channels, depth: 8 }, nodeCodecs);
  const files: [string, Uint8Array | string][] = [];
  if (!colour) return files;
  const frame = { heights: scan.heights(plot), colours: scan.colours(plot) };
  const ids = colour === 'classes' ? classify(frame, classes) : undefined;
  files.push([`colour/${name}.png`, png(ids ? classColours(ids, classes) : colouredGround(frame, colour).colours, 3)]);
  if (ids)
    files.push(
      [`classes/${name}.png`, png(ids, 1)],
      [`classes/${name}.json`, `${JSON.stringify({ markers: markersOf(ids, frame.heights, classes) })}\n`],
    );
  return files;
}

export async function writeFrames(
  input: string,
  out: string,
  settings: CultureSettings,
  options: FramesOptions,
): Promise<FramesManifest> {
  // Workers start while the first picture is decoded.
  const pool = plotPool(options.plots?.includes('all') ? Infinity : (options.plots?.length ?? 1), options.threads);
  let output: BuildFolder | undefined;
  try {
    const [target, source] = await Promise.all([out, input].map((path) => realpath(path).catch(() => path)));
    if (target === source)
      throw new InputError(`${out}: the heightmaps would be taken for scans; write them to another folder`);
    output = await BuildFolder.open(out, new ReplaceRule(options.force), FRAMES_FOLDER);
    return await writeWith(pool, input, output, settings, options);
  } catch (error) {
    throw output?.explain(error) ?? error;
  } finally {
    await pool.close();
    await output?.close();
  }
}

async function writeWith(
  pool: Pool,
  input: string,
  output: BuildFolder,
  settings: CultureSettings,
  options: FramesOptions,
): Promise<FramesManifest> {
  const warnings: string[] = [];
  const warn = (message: string): void => {
    warnings.push(message);
    options.warn(message);
  };
  if (options.classesFile) output.rule.reads(options.classesFile);
  const sequence = await openSequence(input, settings, nodeHost('.', output.rule.reads), { warn });
  const { colour, classes = DEFAULT_CLASSES } = options;
  const plots = chosenPlots(sequence, options.plots);
  await claimAll(output, plots, sequence.frames.length, options);
  const hours = hoursOf(sequence, options.interval);
  const counting = options.count ? await startCounting(sequence, output, options.diameter) : undefined;
  const preview: Uint8ClampedArray[] | undefined = options.preview ? [] : undefined;
  const [frames, total]: [FramesManifest['frames'], number] = [[], sequence.frames.length];

  // A function of its own, so that a frame's picture is free before the next is decoded.
  const writeFrame = async (position: number): Promise<void> => {
    const scan = await sequence.scan(position);
    if (!scan) return;
    const [index, { name: source }] = [frames.length, sequence.frames[position]];
    const names = plots.map(({ id }) => `${id}_${String(index).padStart(4, '0')}`);
    await scan.eachPng(plots, pool, nodeCodecs, async (plot, png) => {
      const name = names[plots.indexOf(plot)];
      await output.put(`${name}.png`, png);
      for (const [path, content] of colourFiles(scan, plot, name, options)) await output.put(path, content);
    });
    await counting?.add(scan, { frame: index, name: source, hours: hours[position] });
    if (preview && (total - 1 - position) % Math.ceil(total / MOST_PREVIEW_FRAMES) === 0) {
      const shown =
        plots.length > 1 && isSquarePlot(plots[0]) ? plotNamed(sequence.plots, `d${plots[0].dish + 1}`) : plots[0];
      const frame = { heights: scan.heights(shown), colours: scan.colours(shown) };
      preview.push(previewFrame(frame.colours, colouredGround(frame, colour ?? 'bands', classes)));
    }
    frames.push({ index, source, hours: hours[position], heights: names.map((name) => `${name}.png`) });
  };
  for (let position = 0; position < total; position++) {
    options.signal?.throwIfAborted();
    await writeFrame(position);
    options.onProgress?.(position + 1, total);
  }
  await counting?.finish();
  if (preview?.length) await output.put('preview.gif', await previewGif(preview));

  const manifest: FramesManifest = {
    kind: KIND,
    version: VERSION,
    simulated: sequence.simulated,
    settings,
    dishes: sequence.dishes.map((dish, index) => ({ ...dishFacts(dish), colonies: sequence.scales[index].polarity })),
    plots: plots.map(plotFacts),
    classes: colour === 'classes' ? [BARE, ...classes].map((known, id) => ({ id, ...known })) : undefined,
    frames,
    warnings,
  };
  await output.put(MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`);
  const written = new Set(await output.commit());
  const strays = (await framesIn(output.folder)).map(({ name }) => name).filter((name) => !written.has(name));
  if (strays.length > 0)
    options.warn(`${output.folder} also holds ${listText(strays)}, which this run did not write and has left alone.`);
  return manifest;
}
