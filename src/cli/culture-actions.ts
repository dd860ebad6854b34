import { readFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { checked } from '../core/checked.js';
import { InputError, messageOf } from '../core/errors.js';
import { blaming } from '../core/files.js';
import { decodeText, tidyYaml } from '../core/text.js';
import type { ColourClass } from '../culture/classes.js';
import type { Colouring } from '../culture/colouring.js';
import { type CultureSettings, cultureOptions, cultureSchema } from '../culture/options.js';
import { lockFolder } from '../disk/folder-lock.js';
import type { CaptureOptions } from '../growhouse/capture.js';
import { makeFolder, pathError } from '../node/files.js';
import { interruption } from './interruption.js';
import { startProgressBar } from './progress-bar.js';
import { listItems, printJson, warn } from './terminal.js';

interface Flags {
  readonly json?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

interface SimulationFlags extends Flags {
  readonly seed?: number;
  readonly size?: number;
  readonly spores?: number;
  readonly hours?: number;
  readonly step?: number;
}

interface FramesFlags extends Flags {
  readonly out: string;
  readonly plot?: string[];
  readonly colour?: Colouring;
  readonly color?: Colouring;
  readonly classes?: string;
  readonly interval?: number;
  readonly diameter: number;
  readonly threads?: number;
  readonly count: boolean;
  readonly preview: boolean;
}

interface ServeFlags extends SimulationFlags {
  readonly port: number;
  readonly host: string;
  readonly token?: string;
  readonly playerToken?: string;
  readonly maxUpload?: number;
  readonly simulate?: boolean;
  readonly pace?: number;
}

function settingsIn(flags: object): CultureSettings {
  return checked(cultureSchema, Object.fromEntries(Object.entries(flags).filter(([key]) => key in cultureOptions)));
}

/** The folder may be given as the argument or as `--out`. */
function folderIn(given: string | undefined, { out }: Flags, fallback: string): string {
  if (given !== undefined && out !== undefined)
    throw new InputError(`there are two folders, ${given} and --out ${out}; give one`);
  return out ?? given ?? fallback;
}

function plural(count: number, noun: string, many: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : many}`;
}

export async function dishes(path: string, { json, plotSize }: Flags & { plotSize: number }): Promise<void> {
  const [{ nodeHost }, { openFrameOrHeic }, { dishFacts, findDishes }, { isSquarePlot, plotsOf }] = await Promise.all([
    import('../node/host.js'),
    import('../culture/pictures/frames.js'),
    import('../culture/dishes.js'),
    import('../culture/plots.js'),
  ]);
  const picture = await blaming(path, () => openFrameOrHeic(path, nodeHost()).then((frame) => frame.load()));
  const found = findDishes(picture);
  const squares = plotsOf(found, picture, { plotSize }).filter(isSquarePlot);
  const facts = found.map((dish, index) => ({
    ...dishFacts(dish),
    plots: squares.filter((plot) => plot.dish === index).length,
  }));
  if (json) return printJson(facts);
  for (const [index, { x, y, radius, rim, plots }] of facts.entries()) {
    const place = rim ? `centre ${x}, ${y}, radius ${radius}` : 'no rim in view, so the whole picture';
    console.log(`d${index + 1}: ${place}; ${plural(plots, 'plot')} of ${plotSize} x ${plotSize}`);
  }
}

async function readClasses(path: string): Promise<ColourClass[]> {
  const [{ parse }, { classesSchema }] = await Promise.all([import('yaml'), import('../culture/classes.js')]);
  const bytes = await readFile(path).catch((error) => Promise.reject(pathError(error, path)));
  try {
    return checked(classesSchema, parse(tidyYaml(decodeText(bytes))));
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error).split(/:?\n/)[0]}`);
  }
}

export async function frames(path: string, flags: FramesFlags): Promise<void> {
  const { writeFrames } = await import('../tasks/culture/frames.js');
  const classes = flags.classes === undefined ? undefined : await readClasses(flags.classes);
  const colour = flags.colour ?? flags.color ?? (classes && 'classes');
  if (classes && colour !== 'classes')
    throw new InputError(`--colour ${colour} uses no classes; leave out one of the two flags`);
  let bar: ReturnType<typeof startProgressBar> | undefined;
  const manifest = await writeFrames(path, flags.out, settingsIn(flags), {
    ...flags,
    plots: flags.plot?.flatMap(listItems),
    colour,
    classes,
    classesFile: flags.classes,
    signal: interruption(new Error(`it was stopped; ${flags.out} is as it was`)),
    interval: flags.interval && flags.interval / 60_000,
    warn,
    onProgress(done: number, total: number): void {
      bar ??= startProgressBar();
      bar.update(done / total, `frame ${done} of ${total}`);
    },
  }).finally(() => bar?.stop());
  const what = `${plural(manifest.frames.length, manifest.simulated ? 'simulated frame' : 'frame')} of ${plural(manifest.plots.length, 'plot')}`;
  if (flags.json) printJson(manifest);
  else console.log(`Wrote ${what} to ${flags.out}; manifest.json lists them.`);
}

export async function simulate(given: string | undefined, flags: SimulationFlags & { frames?: number }): Promise<void> {
  const [{ Incubator }, { simulationSchema }] = await Promise.all([
    import('../growhouse/incubator.js'),
    import('../culture/simulation/dish.js'),
  ]);
  const { seed, size, spores, hours = 192, frames: wanted } = flags;
  const folder = folderIn(given, flags, 'simulated-dish');
  const step = flags.step ?? (wanted ? Math.max(1, Math.floor(hours / Math.max(1, wanted - 1))) : 4);
  const count = wanted ?? Math.floor(hours / step) + 1;
  await makeFolder(folder);
  const settings = { ...checked(simulationSchema, { seed, size, spores }), step };
  const unlock = await lockFolder(folder, 'simulation');
  const grow = async (): Promise<{ frames: number; hours: number }> => {
    if (flags.force) await Incubator.clearAnother(folder, settings);
    const opened = await Incubator.open(folder, settings);
    const bar = startProgressBar();
    try {
      while (opened.frames < count) bar.update(opened.frames / count, await opened.next());
    } finally {
      bar.stop();
    }
    return opened;
  };
  const incubator = await grow().finally(unlock);
  if (flags.json) printJson({ simulated: true, folder, frames: incubator.frames, hours: incubator.hours });
  else
    console.log(
      `${folder} holds ${plural(incubator.frames, 'picture')} of a simulated dish, over ${plural(incubator.hours, 'hour')}.`,
    );
}

type CaptureFlags = Flags &
  Omit<CaptureOptions, 'folder' | 'extra' | 'retryDelay' | 'report' | 'warn'> & { arg?: string[]; retry: number };

export async function capture(given: string | undefined, flags: CaptureFlags): Promise<void> {
  const { captureScans: run } = await import('../growhouse/capture.js');
  const { arg: extra = [], retry: retryDelay } = flags;
  const folder = folderIn(given, flags, 'scans');
  const result = await run({
    ...flags,
    folder,
    extra,
    retryDelay,
    signal: interruption(),
    report: console.error,
    warn,
  });
  if (flags.json) printJson({ folder, ...result });
  else
    console.log(
      `Kept ${plural(result.scans.length, 'scan')} in ${folder}${result.missed > 0 ? `, and missed ${result.missed}` : ''}.`,
    );
}

/** Where others can reach a server that listens on every address. */
function addressesFor(url: string): string[] {
  const { hostname, port } = new URL(url);
  if (hostname !== '0.0.0.0' && hostname !== '[::]') return [url];
  const own = Object.values(networkInterfaces())
    .flatMap((list) => list ?? [])
    .filter(({ family }) => family === 'IPv4');
  return own.map(({ address }) => `http://${address}:${port}`);
}

export async function serve(folder: string, flags: ServeFlags): Promise<void> {
  const { serveGrowHouse } = await import('../growhouse/server.js');
  const { seed, size, spores, hours = 2000, step = 1, pace = 3000 } = flags;
  const stray = (['seed', 'size', 'spores', 'hours', 'step', 'pace'] as const).find((key) => flags[key] !== undefined);
  if (stray && !flags.simulate) throw new InputError(`--${stray} is for a simulated dish; add --simulate`);
  const stop = interruption();
  const { url, tokens, close } = await serveGrowHouse(folder, {
    ...flags,
    uploadMegabytes: flags.maxUpload,
    culture: settingsIn(flags),
    simulation: flags.simulate ? { seed, size, spores, hours, step, pace } : undefined,
    onFrame: ({ index, name }) => console.error(`frame ${index}: ${name}`),
    warn,
  });
  if (flags.json)
    console.log(JSON.stringify({ url, token: tokens.keeper, playerToken: tokens.player, simulated: flags.simulate }));
  else {
    console.log(
      `The grow house${flags.simulate ? ', with a simulated dish,' : ''} is at ${addressesFor(url).join(' and ')} (press Ctrl+C to stop)`,
    );
    console.log(`Keeper's token (upload and act): ${tokens.keeper}\nPlayers' token (act):            ${tokens.player}`);
  }
  if (!stop.aborted) await new Promise((resolve) => stop.addEventListener('abort', resolve));
  await close();
}
