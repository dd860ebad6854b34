import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../core/errors.js';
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

let isJson = false;
const program = new Command('verdure')
  .description('Makes a whole game world from a short recipe.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .hook('preAction', (_, command) => {
    isJson = command.opts().json === true;
  })
  .exitOverride();

async function run(): Promise<void> {
  // Start-up is most of a small job, so only the named command is loaded, and it loads its engine code when it runs.
  const named = Object.hasOwn(COMMANDS, process.argv[2]) ? [COMMANDS[process.argv[2]]] : Object.values(COMMANDS);
  for (const add of await Promise.all(named.map((load) => load()))) add(program);
  await program.parseAsync();
}

run().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const expected = error instanceof InputError || !process.env.VERDURE_DEBUG;
    console.error(expected ? `error: ${withoutPasswords(messageOf(error))}` : error);
    const { code, recipePath } = error instanceof InputError ? error : { code: 'failed', recipePath: undefined };
    if (isJson) printJson({ error: { code, message: withoutPasswords(messageOf(error)), recipePath } });
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
});
