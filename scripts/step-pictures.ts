// Writes the pictures of docs/steps.md: each of its recipes without its steps, and with them.
import { readFileSync } from 'node:fs';
import { generate } from '../src/entries/node.js';
import { parseRecipe } from '../src/world/recipe/text.js';
import { shaded } from './hillshade.js';
import { writeSheet } from './picture-sheet.js';

const SAMPLES = 300;
const AREA = { x: 1250, y: 1250, width: 1500, height: 1500, spacing: 1500 / SAMPLES };
const WORLD = {
  seed: 8,
  size: 4000,
  simulation: 513,
  base: { type: 'noise', height: 300, plains: 0.3, land: 0.7 },
  water: { rivers: 8, lakes: 'none' },
  scatter: { enabled: false },
} as const;

/** A recipe, and the picture that follows it. */
const EXAMPLE = /```yaml\n([^`]+)```\n\n!\[[^\]]*\]\(images\/(step-[\w-]+)\.jpg\)/g;

async function pictureOf(text: string): Promise<Buffer> {
  const { steps, masks } = parseRecipe(text);
  const world = await generate({ ...WORLD, steps, masks }, { threads: 1, onWarning: console.warn });
  return shaded(world.window(AREA));
}

const wanted = process.argv.slice(2);
const before = await pictureOf('');
for (const [, text, name] of readFileSync('docs/steps.md', 'utf8').matchAll(EXAMPLE))
  if (wanted.length === 0 || wanted.includes(name)) await writeSheet(name, [before, await pictureOf(text)], 2, SAMPLES);
