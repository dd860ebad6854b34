// Draws the pictures of docs/materials.md from its own recipes. Run with: npx tsx scripts/material-pictures.ts
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { build } from '../src/entries/node.js';
import { writeSheet } from './picture-sheet.js';

const SMALL = ['simulation=385', 'resolution=1153', 'scatter.enabled=false'];
const folder = mkdtempSync(join(tmpdir(), 'verdure-pictures-'));

const maps: string[] = [];
for (const [, name, text] of readFileSync('docs/materials.md', 'utf8').matchAll(
  /^```yaml\n# (\w+)\.yaml\n(.*?)^```/gms,
)) {
  const [recipe, out] = [join(folder, `${name}.yaml`), join(folder, name)];
  writeFileSync(recipe, text);
  await build(recipe, { out, set: SMALL });
  maps.push(join(out, 'map.png'));
}
await writeSheet('materials', maps, 3, 520);

await build('island', { out: join(folder, 'island'), set: [...SMALL, 'output.albedo=true'] });
const albedo = join(folder, 'island/albedo.png');
const part = await sharp(albedo).extract({ left: 420, top: 300, width: 480, height: 480 }).toBuffer();
await writeSheet('albedo', [albedo, part], 2, 640);
rmSync(folder, { recursive: true });
