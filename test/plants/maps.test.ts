import { validateBytes } from 'gltf-validator';
import { expect, it } from 'vitest';
import { meshJob } from '../../src/export/meshes.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { tangentsOf } from '../../src/plants/mesh/tangents.js';
import { growPlant } from '../../src/plants/model.js';
import { ReliefMaps, raise } from '../../src/plants/paint/relief.js';
import { edited } from './support.js';

/** The mean and the standard deviation of a map's channel, from 0 to 1, where the material is drawn. */
function spreadOf({ texture, maps }, name, channel) {
  const { width, pixels } = maps[name];
  const step = texture.width / width;
  const values = [];
  for (let at = 0; at < pixels.length / 4; at += 7) {
    const drawn = texture.pixels[4 * step * (Math.floor(at / width) * texture.width + (at % width)) + 3] > 128;
    if (drawn) values.push(pixels[4 * at + channel] / 255);
  }
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return { mean, deviation: Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) };
}

it('a normal map leans away from a rise, with green towards the top of the picture', () => {
  const relief = new ReliefMaps(8, 8);
  raise(
    relief,
    new Float32Array(64).map((_, at) => (at % 8) + 2 * (at >> 3)),
    0.5,
  );
  const texel = [...relief.maps().normal.pixels.subarray(4 * 27, 4 * 27 + 3)].map((byte) => byte / 127.5 - 1);
  expect(texel).toEqual([-1 / 3, 2 / 3, 2 / 3].map((part) => expect.closeTo(part, 1)));
});

it('a tangent points to the right of the texture, and its sign follows a mirror', () => {
  const square = {
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1),
  };
  const first = (uvs) =>
    [...tangentsOf({ ...square, uvs: Float32Array.from(uvs) }, [0, 1, 2], 0, 3).subarray(0, 4)].map((part) => part + 0);
  expect(first([0, 1, 1, 1, 0, 0])).toEqual([1, 0, 0, 1]);
  expect(first([1, 1, 0, 1, 1, 0])).toEqual([-1, 0, 0, -1]);
});

it.each(['oak', 'birch', 'spruce'])('the bark and leaves of %s have texels of under 2.5 mm', (name) => {
  const { geometry, materials } = growPlant(name);
  const { positions, uvs, indices, groups } = geometry;
  for (const [group, { start }] of groups.entries()) {
    const { width, height } = materials[group].maps.normal;
    let [metres, texels] = [0, 0];
    // The first triangles are those of the trunk, and of some sprays.
    for (let at = start + 1500; at < start + 3000; at += 3) {
      const edge = (values, size, corner) =>
        [0, 1, 2].map((axis) =>
          axis < size ? values[size * indices[at + corner] + axis] - values[size * indices[at] + axis] : 0,
        );
      const area = (a, b) => Math.hypot(...[0, 1, 2].map((i) => a[i] * b[(i + 1) % 3] - b[i] * a[(i + 1) % 3]));
      metres += area(edge(positions, 3, 1), edge(positions, 3, 2));
      texels += area(edge(uvs, 2, 1), edge(uvs, 2, 2)) * width * height;
    }
    expect(Math.sqrt(metres / texels), materials[group].name).toBeLessThan(0.0025);
  }
});

it('furrowed bark has more relief, shade and roughness than smooth bark, and passes no light', () => {
  const [oak, beech] = ['oak', 'beech'].map((name) => growPlant(name).materials[0]);
  expect(spreadOf(oak, 'normal', 0).deviation).toBeGreaterThan(2 * spreadOf(beech, 'normal', 0).deviation);
  expect(spreadOf(oak, 'surface', 0).mean).toBeLessThan(spreadOf(beech, 'surface', 0).mean - 0.05);
  expect(spreadOf(oak, 'surface', 1).mean).toBeGreaterThan(spreadOf(beech, 'surface', 1).mean + 0.1);
  expect(spreadOf(oak, 'surface', 3).mean).toBe(0);
});

it('leaves lean every way, and pass more light than needles or bare twigs do', () => {
  const [leaves, needles] = ['oak', 'spruce'].map((name) => growPlant(name).materials[1]);
  for (const channel of [0, 1]) {
    expect(spreadOf(leaves, 'normal', channel).mean).toBeCloseTo(0.5, 1);
    expect(spreadOf(leaves, 'normal', channel).deviation).toBeGreaterThan(0.1);
  }
  expect(spreadOf(leaves, 'surface', 3).mean).toBeGreaterThan(2 * spreadOf(needles, 'surface', 3).mean);
  expect(spreadOf(growPlant('oak', { season: 'winter' }).materials[1], 'surface', 3).mean).toBeLessThan(0.12);
});

it('variants share their texture files, which no other plant of the same name overwrites', async () => {
  const grow = (plant, seeds) =>
    meshJob.run({ variants: seeds.map((seed) => ({ plant, seed })), season: 'summer' }, nodeCodecs);
  const { glbs, textures } = await grow('hazel', [1, 2]);
  expect(Object.keys(textures)).toHaveLength(6);
  for (const glb of glbs) {
    const { issues, info } = await validateBytes(glb, { externalResourceFunction: async (uri) => textures[uri] });
    expect(issues.numErrors + issues.numWarnings).toBe(0);
    expect(info.resources.flatMap(({ uri }) => uri ?? [])).toEqual(Object.keys(textures));
  }
  const others = await Promise.all(
    ['#800000', '#000080'].map((colour) => grow(edited('hazel', { 'leaf.colour': colour }), [1, 2])),
  );
  expect(new Set([{ textures }, ...others].flatMap((grown) => Object.keys(grown.textures))).size).toBe(18);
  expect((await grow('hazel', [1])).textures).toEqual({});
});
