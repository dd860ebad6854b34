import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { jsonOption, printJson } from './terminal.js';

const SCHEMA_FILE = 'recipe.schema.json';

async function init(preset: string, flags: { out?: string; json?: boolean }): Promise<void> {
  const { writeFile } = await import('node:fs/promises');
  const { InputError } = await import('../core/errors.js');
  const { codeOf, makeFolder, pathError } = await import('../node/files.js');
  const { presetText } = await import('../world/recipe-text.js');
  const { editorSchema } = await import('../world/recipe.js');
  const text = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${presetText(preset)}`;
  const recipe = flags.out ?? `${preset.toLowerCase()}.yaml`;
  if (!/\.ya?ml$/i.test(recipe)) throw new InputError(`${recipe}: the recipe is YAML, so its name must end in .yaml`);
  await makeFolder(dirname(recipe));
  await writeFile(recipe, text, { flag: 'wx' }).catch((error) => {
    throw codeOf(error) === 'EEXIST'
      ? new InputError(`${recipe} exists already; name another file with --out`)
      : pathError(error, recipe);
  });
  const schema = join(dirname(recipe), SCHEMA_FILE);
  await writeFile(schema, editorSchema(), { flag: 'wx' }).catch(
    (error) => codeOf(error) === 'EEXIST' || Promise.reject(pathError(error, schema)),
  );
  if (flags.json) printJson({ recipe, schema });
  else
    console.log(
      `Wrote ${recipe}. Build it with: verdure build ${/\s/.test(recipe) ? `"${recipe}"` : recipe} --out out`,
    );
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a recipe to start from, with a schema that gives editors completion')
    .argument('[preset]', 'island, continent, alpine, desert, tropics, valley, skirmish or showcase', 'island')
    .option('-o, --out <file>', 'the recipe file (default: PRESET.yaml)')
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  verdure init alpine')
    .action(init);
}
