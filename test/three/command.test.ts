import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { findChromium, whileOpen } from '../../src/build/view/chromium.js';
import { findProgram, scratchFolder, verdure } from '../support/programs.js';

const folder = scratchFolder();
const TINY = [
  'build',
  'island',
  '--resolution',
  '65',
  '--set',
  'simulation=65',
  '--set',
  'scatter.enabled=false',
  '--threads',
  '1',
];

it.skipIf(!findProgram('chromium', 'google-chrome'))('--view draws a green island in a blue sea', async () => {
  const { stdout, stderr } = verdure([...TINY, '--out', 'seen', '--view', '--json'], folder);
  expect(stdout, stderr).toContain('view.png');
  const { data, info } = await sharp(join(folder, 'seen/view.png'))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([info.width, info.height]).toEqual([1280, 720]);
  const share = (channel: number) =>
    data.filter((value, i) => i % 3 === channel && value > 10 + data[i - channel + ((channel % 2) + 1)]).length /
    (1280 * 720);
  expect(share(1)).toBeGreaterThan(0.08);
  expect(share(2)).toBeGreaterThan(0.4);
});

it.each([
  ['9000,5', /lies outside the world|needs Chromium/],
  ['north', /as in 1200,800,90/],
])('--view-at %s is refused before any work', (point, message) => {
  const { status, stderr } = verdure([...TINY, '--out', 'refused', '--view-at', point], folder);
  expect([status, existsSync(join(folder, 'refused'))]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});

it('the browser comes from the PATH or a setting, and its failure is told', async () => {
  const fake = join(folder, 'google-chrome');
  writeFileSync(fake, '');
  expect(findChromium({ PATH: folder })).toBe(fake);
  expect(() => findChromium({ VERDURE_CHROMIUM: join(folder, 'none') })).toThrow('no such file');
  await expect(whileOpen(fake, 'about:blank', new Promise(() => {}))).rejects.toThrow('drew no picture');
});
