import { expect, it } from 'vitest';
import { planted, providerOf, stage } from './support.js';

const EYE = { x: 500, y: 200, z: 2, heading: 0, pitch: 0 };

/** Each copy of a mesh that is drawn for the eye. */
function copiesIn(landscape) {
  const found = [];
  landscape.traverseVisible(({ geometry, castShadow, position, material }) => {
    const [seat, setting] = ['seat', 'setting'].map((name) => geometry?.getAttribute(name));
    for (let i = 0; seat && !castShadow && i < geometry.instanceCount; i++)
      found.push({
        y: -position.z - seat.getZ(i),
        slope: [setting.getX(i), setting.getY(i)],
        patches: [setting.getZ(i), setting.getW(i)],
        triangles: geometry.index.count / 3,
        uniforms: material.uniforms,
      });
  });
  return found.sort((a, b) => b.triangles - a.triangles);
}

it('levels of detail share out the pixels, and change by small steps as the eye backs away', async () => {
  const { show, settle, landscape, navigator } = stage();
  await show(
    providerOf(() => 0, planted([[500, 300]])),
    EYE,
  );
  // The level as a number, with the impostor as 3.
  const levels = [];
  for (let away = 6; away < 60; away += 0.1) {
    navigator.pose = { ...EYE, y: 300 - away };
    await settle();
    const copies = copiesIn(landscape);
    expect(copies.map(({ patches }) => patches[0])).toEqual(
      [0, ...copies.map(({ patches }) => patches[1])].slice(0, -1),
    );
    const finer = copies.map(
      ({ triangles, patches }) => (triangles > 5000 ? 3 : triangles > 250 ? 2 : 1) * (patches[1] - patches[0]),
    );
    levels.push(finer.reduce((level, share) => level - share, 3));
  }
  expect([levels[0], levels.at(-1)]).toEqual([0, 3]);
  expect(Math.max(...levels.slice(1).map((level, i) => Math.abs(level - levels[i])))).toBeLessThan(0.15);
});

it('a stone is told the slope that it lies on', async () => {
  const { show, landscape } = stage();
  await show(
    providerOf((x, y) => 0.3 * (x - 500) + 0.1 * (y - 200), planted([[500, 205]], 'boulder')),
    EYE,
  );
  expect(copiesIn(landscape)[0].slope).toEqual([expect.closeTo(0.3, 3), expect.closeTo(-0.1, 3)]);
});

it('a tree in a wood is taller and narrower than its twin in the open, and they share their textures', async () => {
  const { show, landscape } = stage();
  const land = providerOf(
    () => 0,
    planted(
      [
        [490, 216],
        [510, 217],
      ],
      'oak',
    ),
  );
  const [oak] = land.assets;
  const assets = [{ ...oak, variants: [...oak.variants, { ...oak.variants[0], crowding: 1 }] }];
  const instances = (area) => {
    const found = land.instances(area);
    return { ...found, variant: found.x.map((x) => Number(x > 500)) };
  };
  await show({ ...land, assets, instances }, EYE);
  const [open, wooded] = copiesIn(landscape)
    .sort((a, b) => a.y - b.y)
    .map(({ uniforms }) => uniforms);
  expect(wooded.plant.value.x).toBeGreaterThan(open.plant.value.x);
  expect(wooded.plant.value.y).toBeLessThan(0.8 * open.plant.value.y);
  expect(wooded.leafNormalMap.value.image.width).toBeGreaterThan(64);
  expect(wooded.leafNormalMap.value).toBe(open.leafNormalMap.value);
});
