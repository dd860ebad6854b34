// Draws the world pictures in docs/images. Run with: npx tsx scripts/world-pictures.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from '../src/entries/node.js';
import { shaded } from './hillshade.js';
import { writeSheet } from './picture-sheet.js';

const PRESETS = ['island', 'continent', 'alpine', 'desert', 'tropics', 'valley'];
const folder = mkdtempSync(join(tmpdir(), 'verdure-pictures-'));

const [maps, beforeAndAfter, zooms]: (string | Buffer)[][] = [[], [], []];
for (const preset of PRESETS) {
  for (const enabled of [false, true]) {
    const out = join(folder, `${preset}-${enabled}`);
    const { world } = await build(preset, {
      out,
      set: [`erosion.enabled=${enabled}`, `resolution=${enabled ? 2049 : 17}`, `scatter.enabled=${enabled}`],
    });
    const [side] = world.size;
    beforeAndAfter.push(await shaded(world.window({ x: 0, y: 0, width: side, height: side, spacing: side / 1024 })));
    if (enabled) maps.push(join(out, 'map.png'));
    for (const zoom of enabled && preset === 'alpine' ? [2, 8, 32] : []) {
      const width = side / zoom;
      zooms.push(
        await shaded(
          world.window({ x: (side - width) / 2, y: (side - width) / 2, width, height: width, spacing: width / 512 }),
        ),
      );
    }
  }
}
await writeSheet('presets', maps, 3, 640);
await writeSheet('erosion', beforeAndAfter, 4, 480);
await writeSheet('detail', zooms, 3, 513);
rmSync(folder, { recursive: true });
