// Each presets/KIND folder becomes KIND-presets.ts, a table of its files' text, so that browsers have them too.
// The engines' scripts become engine-files.ts likewise, and the default model, which presets use, default-model.ts.
import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { filesUnder, foldersIn, GENERATED, textOf, writeText } from './files.mjs';

/** @returns {void} */
export function embedPresets() {
  for (const kind of foldersIn('presets')) {
    const paths = filesUnder(`presets/${kind}`, /\.(json|yaml)$/);
    const texts = Object.fromEntries(paths.map((path) => [basename(path, extname(path)), textOf(path)]));
    const table = `export const texts: Readonly<Record<string, string>> = ${JSON.stringify(texts, null, 1)};\n`;
    writeText(`${GENERATED}/${kind}-presets.ts`, `// Generated from presets/${kind}.\n${table}`);
  }
  const files = filesUnder('engines', /\.(md|py|cs|gd|gdshader|godot|tscn)$/);
  const texts = Object.fromEntries(files.map((path) => [path.slice('engines/'.length), textOf(path)]));
  const table = `export const texts: Readonly<Record<string, string>> = ${JSON.stringify(texts, null, 1)};\n`;
  writeText(`${GENERATED}/engine-files.ts`, `// Generated from engines/.\n${table}`);
  const model = readFileSync('assets/models/landforms.model').toString('base64');
  writeText(
    `${GENERATED}/default-model.ts`,
    `// Generated from assets/models.\nexport const base64: string = '${model}';\n`,
  );
}
