import { expect, it } from 'vitest';
import { Enclosure } from '../../src/three/enclosure.js';

function shareAmong(stands: (x: number, z: number) => boolean, height = 20, altitude = 0) {
  const enclosure = new Enclosure();
  for (let x = -59.5; x < 60; x += 7)
    for (let z = -59.5; z < 60; z += 7) if (stands(x, z)) enclosure.add(x, -altitude, z, height);
  return enclosure.share;
}

it('a wood and a small glade enclose the eye, but not an edge, scrub or a wood far below', () => {
  expect([shareAmong(() => true), shareAmong((x, z) => Math.hypot(x, z) > 20)]).toEqual([1, 1]);
  expect([shareAmong((x) => x > 0), shareAmong(() => true, 3), shareAmong(() => true, 20, 60)]).toEqual([0, 0, 0]);
});
