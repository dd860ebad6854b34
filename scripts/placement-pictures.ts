// Draws the pictures of docs/placement.md. Run with: npx tsx scripts/placement-pictures.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from '../src/entries/node.js';
import { SEASONS } from '../src/plants/options.js';
import { writeSheet } from './picture-sheet.js';

const folder = mkdtempSync(join(tmpdir(), 'verdure-pictures-'));

async function mapOf(recipe: string, name: string, set: string[] = []): Promise<string> {
  await build(recipe, { out: join(folder, name), set });
  return join(folder, name, 'map.png');
}

const [patterns, seasons]: string[][] = [[], []];
for (const name of ['shade', 'open', 'around']) patterns.push(await mapOf(`examples/placement/${name}.yaml`, name));
for (const season of SEASONS)
  seasons.push(
    await mapOf('island', season, [
      'size=2400',
      'seed=4',
      'simulation=513',
      'resolution=1025',
      `season=${season}`,
      'scatter.classes.flowers.enabled=false',
      'scatter.classes.grass.enabled=false',
    ]),
  );
await writeSheet('patterns', patterns, 3, 560);
await writeSheet('seasons', seasons, 2, 800);
rmSync(folder, { recursive: true });
