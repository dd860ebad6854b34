import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { type Warning, warningsJson } from '../core/warnings.js';
import { MOST_FETCH_RESOLUTION } from '../formats/choices.js';
import type { EarthArea } from '../formats/web-area.js';
import type { FetchOptions } from '../tasks/fetch/ground.js';
import { lengthsText, numberList, oneOrTwoLengths } from './ground-flags.js';
import { choice, collect, FORCE_HELP, forceOption, jsonOption, printJson, warn, whole } from './terminal.js';

interface Flags extends Pick<FetchOptions, 'resolution' | 'zoom' | 'url' | 'encoding' | 'credit' | 'force'> {
  readonly centre?: [number, number];
  readonly center?: [number, number];
  readonly size?: number | [number, number];
  readonly box?: [number, number, number, number];
  readonly bbox?: [number, number, number, number];
  readonly examples?: string | true;
  readonly biome?: string[];
  readonly out?: string;
  readonly cache: boolean;
  readonly json?: boolean;
}

interface Outcome {
  readonly result: { readonly credits: string[]; readonly warnings: Warning[] };
  readonly lines: string[];
}

const EXAMPLES = `
Examples:
  verdure fetch --centre 45.83,6.86 --size 20km --out mont-blanc.tif
  verdure fetch --box 179.7,-17.1,-179.7,-16.6 --out taveuni.tif
  verdure fetch --examples island.yaml`;

function areaOf({ centre, center, size, box, bbox }: Flags): EarthArea {
  const [middle, limits] = [centre ?? center, box ?? bbox];
  if (limits && !middle && !size) return { box: limits };
  if (middle && size && !limits) return { centre: middle, size: typeof size === 'number' ? [size, size] : size };
  throw new InputError('give --centre with --size, or --box, or --examples');
}

async function fetchArea(flags: Flags, options: FetchOptions): Promise<Outcome> {
  if (flags.biome) throw new InputError('--biome picks among --examples, so give that too');
  const { fetchGround } = await import('../tasks/fetch/ground.js');
  const result = await fetchGround(areaOf(flags), flags.out ?? 'ground.tif', options);
  const heights = result.heightRange.map(Math.round).join(' to ');
  const summary = `${result.width} x ${result.height} samples, ${lengthsText(result.size)}, heights ${heights} m, from ${result.tiles} tiles at zoom ${result.zoom}`;
  return { result, lines: [`Wrote ${result.files.join(', ')}`, summary] };
}

async function fetchForBiomes({ examples, out, biome }: Flags, options: FetchOptions): Promise<Outcome> {
  const { fetchExamples, onlyRecipeIn } = await import('../tasks/fetch/examples.js');
  const result = await fetchExamples(typeof examples === 'string' ? examples : await onlyRecipeIn('.'), {
    ...options,
    folder: out,
    biomes: biome,
  });
  return {
    result,
    lines: [
      ...result.examples.map(({ path, place }) => `${path}: ${place}`),
      `${result.recipe} uses ${result.examples.length} examples`,
    ],
  };
}

async function run(flags: Flags): Promise<void> {
  const [{ startProgressBar }, { cacheFolder }] = await Promise.all([
    import('./progress-bar.js'),
    import('../node/disk-store.js'),
  ]);
  const { resolution, zoom, url, encoding, credit, force } = flags;
  let bar: ReturnType<typeof startProgressBar> | undefined;
  const onProgress = (done: number, total: number): void => {
    bar ??= startProgressBar();
    bar.update(done / total, `${Math.floor(done)} of ${total} ${flags.examples ? 'examples' : 'tiles'}`);
  };
  const options = {
    resolution,
    zoom,
    url,
    encoding,
    credit,
    force,
    onProgress,
    cacheFolder: flags.cache ? join(cacheFolder(), 'tiles') : undefined,
  };
  const { result, lines } = await (flags.examples ? fetchForBiomes : fetchArea)(flags, options).finally(() =>
    bar?.stop(),
  );
  for (const { message } of result.warnings) warn(message);
  if (flags.json) printJson({ ...result, ...warningsJson(result.warnings) });
  else
    console.log(
      [...lines, 'Credit this data wherever you use it:', ...result.credits.map((line) => `  ${line}`)].join('\n'),
    );
}

export function addFetchCommand(program: Command): void {
  program
    .command('fetch')
    .description('download the ground of a real place as a GeoTIFF')
    .option('--centre <latitude,longitude>', 'the middle of the place, in degrees', numberList(2))
    .addOption(new Option('--center <latitude,longitude>').argParser(numberList(2)).hideHelp())
    .option('--size <metres>', 'its side, or east-west,north-south; 20km also works', oneOrTwoLengths(100, 50_000_000))
    .option('--box <west,south,east,north>', 'its limits in degrees; it may cross the antimeridian', numberList(4))
    .addOption(new Option('--bbox <west,south,east,north>').argParser(numberList(4)).hideHelp())
    .addOption(
      new Option(
        '--examples [recipe]',
        'get a landscape for each biome, and set the recipe (by default, the one in this folder) to use them',
      ).conflicts(['centre', 'center', 'size', 'box', 'bbox']),
    )
    .option('--biome <name>', 'with --examples: only this biome; may be repeated', collect)
    .addOption(forceOption(`${FORCE_HELP}; with --examples, also the recipe's own reliefs`))
    .option('-o, --out <path>', 'the file to write (ground.tif), or the folder for --examples')
    .option('--resolution <n>', 'samples on the longer side (up to 1025 by default)', whole(2, MOST_FETCH_RESOLUTION))
    .option('--zoom <n>', 'the zoom of the tiles (by default, enough for the resolution)', whole(0, 22))
    .option(
      '--url <template>',
      'another tile set, with {z}, {x} and {y} or {-y} (by default, the public Terrain Tiles)',
    )
    .addOption(
      choice('--encoding <name>', 'how its colours hold height (by default, recognised)', ['terrarium', 'terrain-rgb']),
    )
    .option('--credit <text>', 'whom to credit for it')
    .option('--no-cache', 'neither use nor keep earlier tiles')
    .addOption(jsonOption())
    .addHelpText('after', EXAMPLES)
    .action(run);
}
