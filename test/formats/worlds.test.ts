import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, verdure } from '../support/programs.js';
import { DEGREES, gridOf, hillHeight, stored, tiffOf } from './support.js';

const folder = scratchFolder();

function build(name: string, recipe: string | Uint8Array) {
  writeFileSync(join(folder, name), recipe);
  const { status, stderr } = verdure(
    [
      'build',
      name,
      '--out',
      'out',
      '--resolution',
      '65',
      '--set',
      'simulation=129',
      '--set',
      'scatter.enabled=false',
      '--threads',
      '1',
    ],
    folder,
  );
  expect(status, stderr).toBe(0);
  return { stderr, world: JSON.parse(readFileSync(join(folder, 'out/world.json'), 'utf8')) };
}

describe('a world on a file', () => {
  const holed = gridOf(65, 33, (x, y) => (x === 9 && y === 9 ? -32768 : hillHeight(x, y)));
  writeFileSync(
    join(folder, 'my alps.tif'),
    tiffOf(holed, { west: 10.968, north: 47.016, cellSize: [0.001, 0.001], geoKeys: DEGREES, credit: 'The Survey' }),
  );

  test('has its true size, its place on Earth and its credit', () => {
    const { world, stderr } = build('clean.yaml', 'base: { type: file, path: my alps.tif }\n');
    expect(world).toMatchObject({
      size: [expect.closeTo(4868, -1), expect.closeTo(3557, -2)],
      place: { latitude: 47, longitude: 11 },
      credits: ['The Survey'],
    });
    expect(stderr).toContain('filled 1 void');
  });

  test('is the same from a recipe as Windows saves it', async () => {
    build('clean.yaml', 'base: { type: file, path: my alps.tif, heightScale: 1.5 }\n');
    const clean = await stored(join(folder, 'out/height.tif'));
    build(
      'saved.yaml',
      Buffer.from(
        '\ufeff# Alps\r\n\r\nBase:\r\n  Type: File\r\n  PATH: .\\my alps.tif\r\n  height_scale: 1.5\r\n',
        'utf16le',
      ),
    );
    expect((await stored(join(folder, 'out/height.tif'))).data).toEqual(clean.data);
  });
});
