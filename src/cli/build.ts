import type { Command } from 'commander';
import type { BuildFlags } from './build-action.js';
import { collect, numberFrom } from './terminal.js';

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description('build a world into a folder')
    .argument('[recipe]', 'a recipe file, a preset, or an elevation file to build on', 'island')
    .requiredOption('-o, --out <dir>', 'the folder to write; files there that Verdure did not write are never touched')
    .option('--seed <n>', "replace the recipe's seed", numberFrom(0, 0xffffffff, 'whole'))
    .option('--resolution <n>', 'samples on the longer side', numberFrom(17, 32769, 'whole'))
    .option('--threads <n>', 'worker threads (default: one a core, at most 8)', numberFrom(1, 256, 'whole'))
    .option('--set <key=value>', 'change one key of the recipe; may be repeated', collect)
    .option('--target <list>', 'also write unreal, unity, godot, gltf or tiles; separate several with commas', collect)
    .option('--watch', 'build again whenever the recipe or a file that it names changes')
    .option('--no-cache', 'neither use nor keep the results of stages')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      '\nExample:\n  verdure build continent --out out/continent --seed 7 --set climate.wind.from=90',
    )
    .action(async (recipe: string, flags: BuildFlags) => (await import('./build-action.js')).runBuild(recipe, flags));
}
