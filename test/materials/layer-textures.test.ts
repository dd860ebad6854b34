import { expect, test } from 'vitest';
import { layerTexture } from '../../src/materials/layer-textures.js';
import { PAINT_LAYERS } from '../../src/materials/paint-layers.js';
import { TextureCanvas } from '../../src/materials/texture-canvas.js';

const SIZE = 128;

test.each(PAINT_LAYERS)('the texture of %s is no rougher across its edges than inside', (layer) => {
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
