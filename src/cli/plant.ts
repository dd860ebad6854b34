import type { Command } from 'commander';
import { forceOption, numberFrom, seed, subcommand, whole } from './terminal.js';

const share = numberFrom(0, 1);
const actions = (): Promise<typeof import('./plant-actions.js')> => import('./plant-actions.js');

/** A command that writes DNA. `seedMeaning` says what its seed picks. */
function breeder(command: Command, seedMeaning: string): Command {
  return command
    .requiredOption('-o, --out <file>', 'the DNA file to write: .json, or .dna for the binary form')
    .option('--seed <n>', seedMeaning, seed, 1)
    .addOption(forceOption());
}

export function addPlantCommand(program: Command): void {
  const plant = program
    .command('plant')
    .description('grow flowers, trees and rocks from DNA, and breed new ones')
    .addHelpText('after', '\nExample:\n  verdure plant grow sunflower --out sunflower.glb');
  const mutation = ['--mutation <0..1>', 'share of the genes that mutate', share, 0] as const;

  const list = subcommand(plant, 'list', 'list the species that come with Verdure', 'list');
  list.action(async (options) => (await actions()).list(options));

  const grow = subcommand(
    plant,
    'grow <plant>',
    'grow a species or a DNA file into a GLB model',
    'grow oak --season autumn --out oak.glb',
  );
  grow
    .requiredOption('-o, --out <file>', 'the .glb file to write')
    .option('--seed <n>', 'which individual of the species', seed, 1)
    .option('--age <0..1>', 'from a sprout to full growth', share, 1)
    .option('--season <season>', 'spring, summer, autumn or winter', 'summer')
    .option('--crowding <0..1>', 'from a tree that grew in the open to one from a closed wood', share, 0)
    .option('--form <form>', 'for a tree: mature, sapling, veteran, snag, log or stump', 'mature')
    .option('--lod <0..3>', 'level of detail: 0 is the finest mesh, 3 a billboard', whole(0, 3), 0)
    .addOption(forceOption())
    .action(async (name, options) => (await actions()).growAction(name, options));

  const cross = subcommand(
    plant,
    'cross <first> <second>',
    'breed two species or DNA files',
    'cross rose tulip --seed 4 --out hybrid.json',
    'cross oak birch --blend 0.3 --out mixed.json',
  );
  breeder(cross, 'which child of these parents')
    .option(...mutation)
    .option('--blend <0..1>', 'mix each gene this far towards the second, instead of inheriting it whole', share)
    .action(async (first, second, options) => (await actions()).cross(first, second, options));

  const dna = subcommand(plant, 'dna <plant>', 'write out every gene, for editing', 'dna tulip --out my-tulip.json');
  breeder(dna, 'which mutant')
    .option(...mutation)
    .action(async (name, options) => (await actions()).copy(name, options));

  const random = subcommand(
    plant,
    'random [kind]',
    'make up new DNA, for a flower by default',
    'random --out new.json',
  );
  breeder(random, 'which plant')
    .option('--wildness <0..1>', 'at 1, every gene is drawn from its whole range', share, 0.15)
    .action(async (kind, options) => (await actions()).invent(kind, options));
}
