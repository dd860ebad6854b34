import { type Command, Option } from 'commander';
import { numberList } from './ground-flags.js';
import { choice, collect, DAY, forceOption, lengthOfTime, numberFrom, seed, subcommand, whole } from './terminal.js';

const actions = (): Promise<typeof import('./culture-actions.js')> => import('./culture-actions.js');

const ONLY_ADDS = 'taken by every command that writes; this one only adds files, and replaces none';

function timeOption(flags: string, description: string, fallback: string, least: number, greatest?: number): Option {
  const parse = lengthOfTime(least, greatest);
  return new Option(flags, description).argParser(parse).default(parse(fallback), fallback);
}

/** The keys of the `culture` source that say how pictures become heights. */
function withMappingFlags(command: Command): Command {
  return command
    .addOption(choice('--order <by>', 'frames go by name (the default), or by when they were taken', ['name', 'time']))
    .option('--every <n>', 'use every nth frame', whole(1, 10_000))
    .addOption(choice('--dishes <how>', '"none" takes the whole picture as one culture', ['find', 'none']))
    .option('--plot-size <pixels>', "the side of a dish's square plots (default: 512)", whole(32, 4096))
    .option('--crop <left,top,width,height>', 'a plot of your own, in pixels', numberList(4))
    .option('--samples <n>', 'scale each plot to this many on its longer side', whole(16, 4096))
    .addOption(
      choice('--mapping <kind>', 'height is what has grown (the default), or plain luminance', ['growth', 'paper']),
    )
    .addOption(choice('--colonies <kind>', 'how colonies differ from the medium', ['auto', 'paler', 'darker', 'both']))
    .option('--blur <samples>', 'in 512ths of the plot (default: 1.5)', numberFrom(0, 16))
    .option('--stack <0..4>', 'add ever smaller and lower copies of the plot', whole(0, 4))
    .option('--noise <0..1>', 'the share of the height that is fine Perlin noise', numberFrom(0, 1));
}

function withSimulationFlags(command: Command): Command {
  return command
    .option('--seed <n>', 'which simulated dish (default: 1)', seed)
    .option('--size <pixels>', 'the side of its pictures (default: 768)', whole(128, 2048))
    .option('--spores <n>', 'how many land on it by chance (default: 12)', whole(0, 200))
    .option('--hours <n>', 'how long it grows (default: 192, or on a server 2000)', whole(0, 10_000))
    .option('--step <hours>', 'from one frame to the next (default: 4, or on a server 1)', whole(1, 240));
}

export function addCultureCommand(program: Command): void {
  const culture = program
    .command('culture')
    .description('grow terrain from scans of Petri dishes, and serve it live')
    .addHelpText(
      'after',
      '\nExample:\n  verdure culture simulate --out dish\n  verdure culture frames dish --out terrain',
    );

  subcommand(culture, 'dishes <image>', 'find the dishes in a scan or photo', 'dishes scan.jpg')
    .option('--plot-size <pixels>', "the side of a dish's square plots", whole(32, 4096), 512)
    .action(async (path, flags) => (await actions()).dishes(path, flags));

  const frames = subcommand(
    culture,
    'frames <pictures>',
    'turn a folder of pictures, a GIF or one picture into 16-bit heightmaps, a preview and growth tables',
    'frames scans --out terrain',
    'frames scans --every 12 --plot d2p19 --mapping paper --colour own --out paper',
  )
    .requiredOption('-o, --out <folder>', 'where the files go')
    .option(
      '--plot <id>',
      'd2 is the second dish, d2p19 a square of it, "all" every square; may be repeated (default: each dish)',
      collect,
    )
    .addOption(choice('--colour <kind>', "also write the ground's colours", ['own', 'bands', 'classes']))
    .addOption(choice('--color <kind>', '', ['own', 'bands', 'classes']).hideHelp())
    .option('--classes <file>', 'a YAML or JSON list of colour classes')
    .option('--interval <time>', 'from one picture to the next, where they do not say', lengthOfTime(1))
    .option('--diameter <mm>', 'of a dish, for the tables', numberFrom(1, 1000), 90)
    .option('--threads <n>', 'workers for the plots (default: one a core, at most 4)', whole(1, 64))
    .addOption(forceOption())
    .option('--no-count', 'write no growth tables or chart')
    .option('--no-preview', 'write no animation');
  withMappingFlags(frames).action(async (path, flags) => (await actions()).frames(path, flags));

  const simulate = subcommand(
    culture,
    'simulate [folder]',
    'grow bacteria and fungi on a virtual dish, and write its scans',
    'simulate --out dish --seed 4',
  )
    .option('-o, --out <folder>', 'where the pictures go (default: simulated-dish)')
    .addOption(forceOption('start again in a folder that holds another simulation, whose pictures are removed'))
    .addOption(
      new Option('--frames <n>', 'how many pictures to spread over the hours')
        .argParser(whole(1, 5000))
        .conflicts('step'),
    );
  withSimulationFlags(simulate).action(async (folder, flags) => (await actions()).simulate(folder, flags));

  subcommand(
    culture,
    'capture [folder]',
    'scan at an interval, with SANE or any other program',
    'capture scans --interval 5m --duration 8d',
    'capture scans --command "gphoto2 --capture-image-and-download --filename {}"',
  )
    .option('-o, --out <folder>', 'where the scans go (default: scans)')
    .addOption(forceOption(ONLY_ADDS))
    .addOption(timeOption('--interval <time>', 'from one scan to the next', '5m', 10))
    .addOption(timeOption('--duration <time>', 'how long to go on', '8d', 0, 365 * DAY))
    .option('--count <n>', 'stop after this many scans', whole(1, 1e6))
    .option('--device <name>', 'as "scanimage -L" lists it (default: the first)')
    .option('--dpi <n>', 'dots per inch', whole(1, 9600), 1200)
    .option('--arg <argument>', 'passed on to the program, as in --arg=--brightness=-10; may be repeated', collect)
    .addOption(
      choice('--format <kind>', 'how scans are kept (default: jpeg, or as --command writes them)', [
        'jpeg',
        'png',
        'tiff',
      ]),
    )
    .addOption(
      new Option('--command <line>', 'another program, which writes a picture to {} or to standard output').conflicts([
        'device',
        'dpi',
      ]),
    )
    .addOption(timeOption('--timeout <time>', 'for one try', '15m', 10))
    .addOption(timeOption('--retry <time>', 'the wait before the first of three retries', '5s', 0, DAY))
    .action(async (folder, flags) => (await actions()).capture(folder, flags));

  const serve = subcommand(
    culture,
    'serve <folder>',
    "serve each plot of a folder's pictures as they come, with a viewer",
    'serve scans --host 0.0.0.0',
    'serve dish --simulate',
  )
    .option('--port <n>', 'where to listen; 0 takes any that is free', whole(0, 65535), 8642)
    .option('--host <address>', '0.0.0.0 lets other computers in', '127.0.0.1')
    .addOption(
      new Option('--token <text>', 'needed to upload and act (default: one kept in the folder)').env('VERDURE_TOKEN'),
    )
    .addOption(new Option('--player-token <text>', 'enough to act').env('VERDURE_PLAYER_TOKEN'))
    .option('--max-upload <MB>', 'the largest upload (default: 400)', numberFrom(0.001, 1000))
    .addOption(forceOption(ONLY_ADDS))
    .option('--simulate', 'grow a simulated dish in the folder, which responds to players')
    .option('--pace <time>', 'from one simulated frame to the next (default: 3s)', lengthOfTime(0));
  withSimulationFlags(withMappingFlags(serve)).action(async (folder, flags) => (await actions()).serve(folder, flags));
}
