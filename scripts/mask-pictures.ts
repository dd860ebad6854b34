// Draws docs/images/masks.jpg.
import { generate } from '../src/entries/node.js';
import { shaded } from './hillshade.js';
import { writeSheet } from './picture-sheet.js';

const SIDE = 400;
const AREA = { x: 2000, y: 2000, width: 4000, height: 4000, spacing: 4000 / SIDE };
const OUTLINE: [number, number][] = [
  [3300, 3400],
  [4400, 3200],
  [4700, 4300],
  [3600, 4600],
];
const FORMULAS = [
  'smoothstep(25, 40, slope)',
  'cos(aspect - 180) * ramp(0, 20, slope)',
  'ramp(0, 30, height - blur(height, 300))',
  'smoothstep(0.3, 0.6, flow)',
  'waterDistance < 80',
  'arena',
];

const arena = { type: 'polygon', points: OUTLINE, falloff: 150, ragged: 60 } as const;
const world = await generate({ masks: { arena }, scatter: { enabled: false } });
const pictures: Buffer[] = [];
for (const formula of FORMULAS) {
  const mask = await world.mask(formula, AREA);
  pictures.push(await shaded(world.window(AREA), (i) => [1 + 0.3 * mask[i], 1 - 0.5 * mask[i], 1 - 0.8 * mask[i]]));
}
await writeSheet('masks', pictures, 3, SIDE);
