import { type Command, InvalidArgumentError } from 'commander';
import type { BuildFlags } from './build-action.js';
import {
  collect,
  forceOption,
  jsonOption,
  lengthOfTime,
  listItems,
  numberFrom,
  pluginOption,
  redisOption,
  seed,
  whole,
} from './terminal.js';

function viewPoint(text: string): number[] {
  const numbers = listItems(text).map((part) => (part === '' ? Number.NaN : Number(part)));
  if (numbers.length >= 2 && numbers.length <= 3 && numbers.every(Number.isFinite)) return numbers;
  throw new InvalidArgumentError('Give metres east and north, and a compass heading if you like, as in 1200,800,90.');
}

const LONGEST_WAIT_SECONDS = 7 * 86_400;

function waitInSeconds(text: string): number {
  if (/[a-z]\s*$/i.test(text)) return lengthOfTime(1000, 1000 * LONGEST_WAIT_SECONDS)(text) / 1000;
  return numberFrom(1, LONGEST_WAIT_SECONDS)(text);
}

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description('build a world into a folder')
    .argument('[recipe]', 'a recipe file, a preset, or an elevation file to build on', 'island')
    .requiredOption('-o, --out <folder>', 'the folder to write; your own files there are left alone')
    .addOption(forceOption())
    .option('--seed <n>', "replace the recipe's seed", seed)
    .option('--resolution <n>', 'samples on the longer side', whole(17, 131073))
    .option('--threads <n>', 'worker threads (default: one a core, at most 8)', whole(1, 256))
    .option('--set <key=value>', 'change one key of the recipe; may be repeated', collect)
    .option(
      '--target <list>',
      'also write unreal, unity, godot, gltf (or blender) or tiles; separate several with commas',
      collect,
    )
    .addOption(pluginOption())
    .option('--view', 'also write view.png, a perspective picture, through a Chromium on the PATH')
    .option('--view-at <x,y[,heading]>', 'take that picture from eye level, at metres east and north', viewPoint)
    .option('--tile <cells>', 'write tiles of this many cells a side; such a build resumes', whole(16, 8192))
    .addOption(redisOption('have "verdure worker" processes make the tiles'))
    .option('--wait <time>', 'how long to wait for a worker, or for Redis to come back (default: 30s)', waitInSeconds)
    .option(
      '--locks-from <folder>',
      'an earlier build, from which locks with no file take their ground (default: --out)',
    )
    .option('--accept-locks', 'let locks whose ground cannot be kept take what their recipes give now')
    .option('--watch', 'build again whenever the recipe, a file that it names or a plug-in changes')
    .option('--no-cache', 'neither use nor keep the results of stages')
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nExample:\n  verdure build continent --out out/continent --seed 7 --set climate.wind.from=90' +
        '\n  verdure build alps.tif --out out/alps --set season=winter --target unreal',
    )
    .action(async (recipe: string, flags: BuildFlags) => (await import('./build-action.js')).runBuild(recipe, flags));
}
