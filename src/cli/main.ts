import { Command, CommanderError } from 'commander';
import { type ErrorCode, InputError, messageOf, type RecipePath } from '../core/errors.js';
import { VERSION } from '../core/generated/release.js';
import { printJson, withoutPasswords } from './terminal.js';

const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  init: async () => (await import('./init.js')).addInitCommand,
  build: async () => (await import('./build.js')).addBuildCommand,
  studio: async () => (await import('./studio.js')).addStudioCommand,
  worker: async () => (await import('./worker.js')).addWorkerCommand,
  inspect: async () => (await import('./inspect.js')).addInspectCommand,
  convert: async () => (await import('./convert.js')).addConvertCommand,
  fetch: async () => (await import('./fetch.js')).addFetchCommand,
  plant: async () => (await import('./plant.js')).addPlantCommand,
  learn: async () => (await import('./learn.js')).addLearnCommand,
  culture: async () => (await import('./culture.js')).addCultureCommand,
};

const program = new Command('verdure')
  .description('Makes a whole game world from a short recipe.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .exitOverride();

async function run(): Promise<void> {
  // Start-up is most of a small job, so only the named command is loaded, and it loads its engine code when it runs.
  const named = Object.hasOwn(COMMANDS, process.argv[2]) ? [COMMANDS[process.argv[2]]] : Object.values(COMMANDS);
  for (const add of await Promise.all(named.map((load) => load()))) add(program);
  await program.parseAsync();
}

/** The flag is looked for by hand, since the fault may be that the command line cannot be parsed. */
function printFailure(code: ErrorCode | 'failed', message: string, recipePath?: RecipePath): void {
  if (process.argv.includes('--json')) printJson({ error: { code, message: withoutPasswords(message), recipePath } });
}

run().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) printFailure('bad-input', error.message.replace(/^error: /, ''));
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const expected = error instanceof InputError || !process.env.VERDURE_DEBUG;
    console.error(expected ? `error: ${withoutPasswords(messageOf(error))}` : error);
    if (error instanceof InputError) printFailure(error.code, error.message, error.recipePath);
    else printFailure('failed', messageOf(error));
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
});
