import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { forceOption, jsonOption, printJson, warn } from './terminal.js';

const SCHEMA_FILE = 'recipe.schema.json';

async function init(preset: string, flags: { out?: string; force?: boolean; json?: boolean }): Promise<void> {
  const { InputError } = await import('../core/errors.js');
  const { OutputFiles } = await import('../disk/output-files.js');
  const { presetText } = await import('../world/recipe/text.js');
  const { editorSchema } = await import('../world/recipe/recipe.js');
  const text = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${presetText(preset)}`;
  const recipe = flags.out ?? `${preset.toLowerCase()}.yaml`;
  if (!/\.ya?ml$/i.test(recipe)) throw new InputError(`${recipe}: the recipe is YAML, so its name must end in .yaml`);
  const output = new OutputFiles(flags.force);
  const schema = join(dirname(recipe), SCHEMA_FILE);
  const files = [{ path: recipe, content: text }];
  // The recipes of a folder share one schema, and another's there does not stand in a new recipe's way.
  output.vouchFor(schema, editorSchema());
  const hasSchema = flags.force || (await output.owns(schema));
  await output.write(hasSchema ? [...files, { path: schema, content: editorSchema() }] : files);
  if (!hasSchema) warn(`${schema} is not this release's, and is left as it is. Delete it to have it written again.`);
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
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  verdure init alpine')
    .action(init);
}
