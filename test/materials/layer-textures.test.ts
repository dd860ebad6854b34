import { expect, test } from 'vitest';
import { layerTexture, materialTexture } from '../../src/materials/layer-textures.js';
import { meanColour } from '../../src/materials/mean-colour.js';
import { TEXTURE_KINDS } from '../../src/materials/texture-kinds.js';
import { TextureCanvas } from '../../src/materials/textures/canvas.js';

const SIZE = 128;

test.each(TEXTURE_KINDS)('the texture of %s is no rougher across its edges than inside', (layer) => {
  const { colour } = layerTexture(layer, SIZE);
  for (const [along, across] of [
    [SIZE, 1],
    [1, SIZE],
  ]) {
    const steps = Array.from({ length: SIZE }, (_, line) => {
      const [a, b] = [line * across, ((line + 1) % SIZE) * across];
      let sum = 0;
      for (let i = 0; i < SIZE; i++) sum += Math.abs(colour[4 * (a + i * along) + 3] - colour[4 * (b + i * along) + 3]);
      return sum;
    });
    expect(steps[SIZE - 1]).toBeGreaterThan(0);
    expect(steps[SIZE - 1]).toBeLessThan(1.1 * Math.max(...steps.slice(0, -1)));
  }
});

test('a slope that faces the top right has more red and green', () => {
  const plate = new TextureCanvas(16, 1);
  plate.each((at, u, v) => plate.put(at, 0.5 + (v - u) / 2, 0, 1));
  const at = 4 * (8 * 16 + 8);
  expect([...plate.normalBytes(2).subarray(at, at + 3)]).toEqual([201, 201, 201]);
});

test('a size that cannot tile is refused', () => {
  expect(() => layerTexture('rock', 500)).toThrow('power of two');
});

const bytesOf = (colour: string) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
const channel = (pixels: Uint8Array, index: number) => [...pixels.filter((_, at) => at % 4 === index)];
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

test.each(TEXTURE_KINDS)('%s takes any colour and roughness', (texture) => {
  for (const colour of ['#f4f2ee', '#1b1918', '#2040c0', '#ffffff', '#000000']) {
    const made = materialTexture({ texture, colour, roughness: 0.4 }, 32);
    for (const [band, byte] of bytesOf(meanColour(made.colour, 4)).entries())
      expect(Math.abs(byte - bytesOf(colour)[band]), colour).toBeLessThanOrEqual(1);
    expect(mean(channel(made.surface, 1)) / 255).toBeCloseTo(0.4, 1);
  }
});

test('the floor of a pit is occluded, and level ground is not', () => {
  const plate = new TextureCanvas(64, 1);
  plate.each((at) => plate.put(at, at === 0 ? 0 : 1, 0, 1));
  const open = channel(plate.surfaceBytes(0.05, 1), 0);
  expect(open[0]).toBeLessThan(60);
  expect(new Set(open.slice(1))).toEqual(new Set([255]));
});

test("a user's maps keep their colours and their way up, at any size", () => {
  const picture = (width: number, height: number, pixel: (u: number, v: number) => number[]) => ({
    width,
    height,
    pixels: Uint8Array.from(
      Array.from({ length: width * height }, (_, at) => [
        ...pixel((at % width) / width, at / width / height),
        255,
      ]).flat(),
    ),
  });
  const albedo = picture(100, 60, (u, v) => [u < 0.5 ? 200 : 40, v < 0.5 ? 180 : 20, 90]);
  const maps = { albedo, roughness: picture(1, 1, () => [77, 77, 77]), height: picture(8, 8, (u) => [200 * u, 0, 0]) };
  const { colour, surface, normal } = materialTexture({ maps }, 16);
  const at = (column: number, row: number) => 4 * (16 * row + column);
  expect([...colour.subarray(at(12, 3), at(12, 3) + 3)]).toEqual([40, 180, 90]);
  expect([...colour.subarray(at(3, 12), at(3, 12) + 3)]).toEqual([200, 20, 90]);
  expect(new Set(channel(surface, 1))).toEqual(new Set([77]));
  expect(normal[at(8, 8)], 'ground that rises to the right faces left').toBeLessThan(127);
  expect(meanColour(materialTexture({ maps, colour: '#804020' }, 16).colour, 4)).toBe('#804020');
});
