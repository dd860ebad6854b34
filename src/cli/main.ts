#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../core/errors.js';
import { VERSION } from '../core/generated/release.js';
import { addBuildCommand } from './build.js';
import { addCultureCommand } from './culture.js';
import { addElevationCommands } from './elevation-commands.js';
import { addInitCommand } from './init.js';
import { addLearnCommand } from './learn.js';
import { addPlantCommand } from './plant.js';
import { addStudioCommand } from './studio.js';
import { withoutPasswords } from './terminal.js';
import { addWorkerCommand } from './worker.js';

const program = new Command('verdure')
  .description('Makes a whole game world from a short recipe.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .exitOverride();

// Each command loads its engine code when it runs, so that --help answers at once.
for (const add of [
  addInitCommand,
  addBuildCommand,
  addStudioCommand,
  addWorkerCommand,
  addElevationCommands,
  addPlantCommand,
  addLearnCommand,
  addCultureCommand,
])
  add(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const expected = error instanceof InputError || !process.env.VERDURE_DEBUG;
    console.error(expected ? `error: ${withoutPasswords(messageOf(error))}` : error);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
