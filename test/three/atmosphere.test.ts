import { expect, it } from 'vitest';
import { daytime, SKY_COLUMNS, SKY_ROWS } from '../../src/three/atmosphere.js';

const at = (degrees: number) => daytime((degrees * Math.PI) / 180);
const skyAt = ({ sky }, row: number, column: number) => [
  ...sky.subarray(4 * (row * SKY_COLUMNS + column)).subarray(0, 3),
];

it('the sun reddens and the day dims as it sinks, and all light stays finite', () => {
  const days = [89.5, 60, 30, 15, 8, 3, 0].map(at);
  for (const { sun, shade, cloud, sky } of days)
    expect([...sun, ...shade, ...cloud, ...sky].every((light) => light >= 0 && light < 20)).toBe(true);
  const redness = days.map(({ sun }) => sun[0] / sun[2]);
  expect(redness).toEqual(redness.toSorted((a, b) => a - b));
  expect(redness[0]).toBeLessThan(1.1);
  expect(days[6].shade[1]).toBeLessThan(0.5 * days[0].shade[1]);
});

it('at noon the sky is blue overhead and paler at the horizon; at dusk it is orange only towards the sun', () => {
  const [zenith, horizon] = [SKY_ROWS - 1, 0].map((row) => skyAt(at(60), row, SKY_COLUMNS >> 1));
  expect(zenith[2]).toBeGreaterThan(3 * zenith[0]);
  expect(horizon[0]).toBeGreaterThan(3 * zenith[0]);
  const [sunward, overhead] = [1, SKY_ROWS - 1].map((row) => skyAt(at(2), row, 0));
  expect(sunward[0]).toBeGreaterThan(3 * sunward[2]);
  expect(overhead[2]).toBeGreaterThan(overhead[0]);
});
