import { type Command, InvalidArgumentError } from 'commander';
import {
  choice,
  collect,
  FORCE_HELP,
  forceOption,
  lengthOfTime,
  listItems,
  metres,
  numberFrom,
  seed,
  subcommand,
  whole,
} from './terminal.js';

const batch = whole(2, 1024);
const rate = numberFrom(1e-8, 1e6);
const INPUT_CELL_HELP = 'distance between samples, for files that do not say';

function listOf(parse: (text: string) => number): (text: string) => number[] {
  return (text: string): number[] => {
    const values = [...new Set(listItems(text).map(parse))];
    if (values.length > 16) throw new InvalidArgumentError('Give at most 16 values.');
    return values;
  };
}

function withTrainingFlags(command: Command): Command {
  const devices = ['cpu', 'cuda', 'dml', 'coreml', 'webgpu', 'wasm'];
  return command
    .argument(
      '<dem...>',
      "elevation files, or folders of them; a file's landform is its folder's name, or give LANDFORM=PATH",
    )
    .option('--cell <metres>', 'ground between samples (dcgan: 90, seamless: 60)', numberFrom(0.1, 5000))
    .option('--width <n>', 'channels of the narrowest layer, a multiple of 8 (dcgan: 64, seamless: 32)', whole(8, 128))
    .option('--seed <n>', 'decides the first weights, the crops and the noise (default: 1)', seed)
    .option('--sea-level <metres>', 'also leave out ground at or below this height', numberFrom(-20_000, 20_000))
    .option('--input-cell <metres>', INPUT_CELL_HELP, numberFrom(0.001, 100_000))
    .addOption(choice('--device <name>', "ONNX Runtime's provider", devices).default('cpu'))
    .option('--threads <n>', 'CPU threads (default: all cores)', whole(1, 256))
    .option('--resume', 'continue from the last checkpoint')
    .addOption(forceOption(`${FORCE_HELP}; without --resume, also an earlier run`));
}

export function addLearnCommand(program: Command): void {
  const learn = program
    .command('learn')
    .description('train and sample networks that make ground like real mountains')
    .addHelpText('after', '\nExample:\n  verdure learn sample --landform alps --out alps.tif');

  const train = subcommand(
    learn,
    'train',
    'train a model on elevation files',
    'train alps --network seamless --duration 5m --out alps.model',
    'train alps=tyrol.tif hills=jura.tif --network seamless --out mine.model',
  );
  withTrainingFlags(train)
    .requiredOption('-o, --out <model>', 'the model file; checkpoints, loss curves and sample sheets go in MODEL.run/')
    .addOption(
      choice('--network <name>', 'dcgan makes maps of 64 x 64 samples, and seamless whole worlds', [
        'dcgan',
        'seamless',
      ]).default('dcgan'),
    )
    .option('--duration <time>', 'stop after this long, such as 5m or 2h', lengthOfTime(1000))
    .option('--steps <n>', 'stop at this step (default: 10000, unless there is a --duration)', whole(1, 1e8))
    .option('--batch <n>', 'generated crops in a step (dcgan: 16, seamless: 8)', batch)
    .option('--rate <n>', 'learning rate (dcgan: 0.0002, seamless: 0.01)', rate)
    .option('--checkpoint-every <steps>', 'steps between checkpoints and sample sheets', whole(1, 1e8), 500)
    .option(
      '--credit <text>',
      'whom to credit for the data, in every world made with the model; may be repeated',
      collect,
    )
    .action(async (files, options) => (await import('./learn-train.js')).train(files, options));

  const sweep = subcommand(
    learn,
    'sweep',
    "train the paper's network at several batch sizes and rates, and compare the results",
    'sweep alps --width 16 --images 8192 --out sweep',
  );
  withTrainingFlags(sweep)
    .requiredOption('-o, --out <folder>', 'where the runs, sweep.csv and sweep.png go')
    .option('--batches <list>', 'batch sizes', listOf(batch), [16, 64, 256])
    .option('--rates <list>', 'learning rates', listOf(rate), [0.002, 0.0002, 0.00002])
    .option('--images <n>', 'real crops that each run sees', whole(1, 1e9), 16_384)
    .action(async (files, options) => (await import('./learn-sweep.js')).sweep(files, options));

  subcommand(
    learn,
    'sample',
    'write ground from a model as a float32 GeoTIFF in metres',
    'sample --landform canyon --seed 3 --out canyon.tif --preview canyon.png',
  )
    .requiredOption('-o, --out <file.tif>', 'the file to write')
    .option('--model <name|file>', 'landforms, alps-dcgan, or a model file', 'landforms')
    .option('--landform <name>', 'alps, hills, canyon, desert, tropical or glacial, or one of your own model')
    .option('--seed <n>', 'which ground', seed, 1)
    .option('--resolution <n>', 'samples on each side (seamless: 1025, dcgan: 64)', whole(2, 8193))
    .option('--size <metres>', "ground on each side (default: that of the model's own cells)", metres(1, 1e8))
    .addOption(forceOption())
    .option('--preview <file.png>', 'also write a shaded picture')
    .action(async (options) => (await import('./learn-sample.js')).sample(options));

  subcommand(
    learn,
    'evaluate',
    "compare a model's maps with Perlin noise and real ground: diversity, spectrum, walkability and copying",
    'evaluate alps --model alps.model',
  )
    .argument('[dem...]', 'the files that it was trained on; without them, only Perlin noise is compared')
    .option('--model <name|file>', 'alps-dcgan, landforms, or a model file', 'alps-dcgan')
    .option('--landform <name>', 'which landform of a seamless model')
    .option('--maps <n>', 'maps of each kind', whole(2, 5000), 500)
    .option('--pairs <n>', 'distinct pairs to compare (default: 10000, or all there are)', whole(1, 200_000))
    .option('--walkable <degrees>', 'the steepest walkable slope', numberFrom(0, 89), 30)
    .option('--seed <n>', 'which maps and pairs', seed, 1)
    .option('--input-cell <metres>', INPUT_CELL_HELP, numberFrom(0.001, 100_000))
    .action(async (files, options) => (await import('./learn-evaluate.js')).evaluateModel(files, options));
}
