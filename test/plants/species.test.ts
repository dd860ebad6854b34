import { Document, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { validateBytes } from 'gltf-validator';
import { describe, expect, it } from 'vitest';
import { plantsToGlb } from '../../src/export/plant-gltf.js';
import { addPlantMesh } from '../../src/export/targets/plant-in-document.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { HABITATS } from '../../src/plants/dna-schema.js';
import { KINDS } from '../../src/plants/genes/genome.js';
import { growPlant, sizeOfPlant } from '../../src/plants/model.js';
import { SEASONS } from '../../src/plants/options.js';
import { listSpecies, speciesDna } from '../../src/plants/species.js';
import { expectSound, geometryOf, NAMES, namesOf } from './support.js';

async function complaints(...parameters: Parameters<typeof growPlant>) {
  const { issues } = await validateBytes(plantsToGlb([growPlant(...parameters)], nodeCodecs));
  return issues.messages.filter(({ severity }) => severity < 2);
}

/** The share of a texture that is drawn, and the mean colour of that. */
function foliageOf(...parameters: Parameters<typeof growPlant>) {
  const { pixels } = growPlant(...parameters).materials[1].texture;
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < pixels.length; at++) if (pixels[at | 3] > 128) sums[at & 3] += (at & 3) === 3 ? 1 : pixels[at];
  const [red, green, blue] = sums.map((sum) => sum / sums[3]);
  return { cover: (4 * sums[3]) / pixels.length, red, green, blue };
}

describe('the species', () => {
  it('number 30 flowers and 16 others at least, of every kind, for every habitat', () => {
    expect(namesOf('flower').length).toBeGreaterThanOrEqual(30);
    const others = listSpecies().filter(({ kind }) => kind !== 'flower');
    expect(others.length).toBeGreaterThanOrEqual(16);
    expect(KINDS.filter((kind) => namesOf(kind).length === 0)).toEqual([]);
    expect(HABITATS.filter((habitat) => !others.some(({ habitats }) => habitats.includes(habitat)))).toEqual([]);
    expect(NAMES.map((name) => speciesDna(name).name)).toEqual(NAMES);
  });

  it.each([
    ['crocus', 0.07, 0.16],
    ['tulip', 0.3, 0.65],
    ['sunflower', 1.4, 3],
    ['reed', 1.8, 4],
    ['saguaro', 5, 14],
    ['oak', 14, 35],
    ['spruce', 18, 45],
    ['redwood', 40, 100],
  ])('are true to size: %s', (name, least, greatest) => {
    for (const seed of [1, 2, 3, 4])
      expect(sizeOfPlant(geometryOf(name, { seed })).height).toSatisfy((height) => height > least && height < greatest);
  });

  it.each(NAMES)('pass gltf-validator in every season: %s', async (name) => {
    for (const season of SEASONS) expect(await complaints(name, { season })).toEqual([]);
  });

  it('pass it as sprouts, half grown and at every level of detail', async () => {
    for (const name of KINDS.map((kind) => namesOf(kind)[0])) {
      for (const [age, lod] of [
        [0, 2],
        [0.5, 1],
        [1, 2],
        [1, 3],
      ] as const)
        expect(await complaints(name, { age, lod })).toEqual([]);
    }
  });

  it('show something from age 0, and grow taller', () => {
    for (const name of NAMES) {
      const [sprout, young, grown] = [0, 0.2, 1].map((age) => sizeOfPlant(geometryOf(name, { age, lod: 1 })).height);
      expect(sprout > 0 && young > sprout && grown > 2 * sprout, name).toBe(true);
    }
  });
});

describe('levels of detail', () => {
  it.each(NAMES)('get coarser and keep the size of %s', (name) => {
    const levels = ([0, 1, 2] as const).map((lod) => geometryOf(name, { lod }));
    const [fine, middle, coarse] = levels.map(({ indices }) => indices.length / 3);
    expect(middle).toBeLessThan(0.6 * fine);
    expect(coarse).toBeLessThan(middle);
    if (speciesDna(name).kind !== 'flower') expect(coarse).toBeLessThan(200);
    for (const level of levels) {
      expectSound(level, 70);
      expect(Math.abs(Math.log(sizeOfPlant(level).height / sizeOfPlant(levels[0]).height))).toBeLessThan(0.3);
    }
  });

  it('end in a billboard that shows the plant upright', () => {
    const { geometry, materials } = growPlant('spruce', { lod: 3 });
    expect(geometry.indices.length / 3).toBe(16);
    const { pixels, width } = materials[0].texture;
    const drawn = (row: number) =>
      pixels.subarray(4 * width * row, 4 * width * row + 2 * width).filter((alpha, at) => at % 4 === 3 && alpha > 128)
        .length;
    expect(drawn(15)).toBeGreaterThan(0);
    expect(drawn(100)).toBeGreaterThan(3 * drawn(15));
    const top = geometry.positions.findIndex((y, at) => at % 3 === 1 && y > 20);
    expect(geometry.uvs[(2 * (top - 1)) / 3 + 1]).toBe(0);
  });
});

describe('seasons', () => {
  it('share one skeleton', () => {
    const [summer, ...others] = SEASONS.map((season) => geometryOf('maple', { season }).positions);
    for (const positions of others) expect(Buffer.from(positions.buffer).equals(Buffer.from(summer.buffer))).toBe(true);
  });

  it('bring blossom, leaf, autumn colour, and bare or snowy twigs', () => {
    const [spring, summer, autumn, winter] = SEASONS.map((season) => foliageOf('cherry', { season }));
    expect(spring.blue).toBeGreaterThan(150);
    expect(summer.green).toBeGreaterThan(1.3 * summer.red);
    expect(autumn.red).toBeGreaterThan(1.3 * autumn.green);
    expect(winter.cover).toBeLessThan(0.5 * summer.cover);
    const [green, snowy] = (['summer', 'winter'] as const).map((season) => foliageOf('spruce', { season }));
    expect(snowy.cover).toBeCloseTo(green.cover, 2);
    expect(snowy.blue).toBeGreaterThan(green.blue + 50);
  });
});

it('a GLB holds wind weights that are still at the foot and greatest at the top', async () => {
  const document = await new WebIO()
    .registerExtensions(ALL_EXTENSIONS)
    .readBinary(plantsToGlb([growPlant('birch', { lod: 1 })]));
  const [bark, foliage] = document.getRoot().listMeshes()[0].listPrimitives();
  expect(bark.getAttribute('TEXCOORD_1')?.getElement(0, [])).toEqual([0, 0]);
  expect(bark.getAttribute('TEXCOORD_2')?.getMaxNormalized([])[0]).toBe(0);
  expect(foliage.getAttribute('TEXCOORD_1')?.getMaxNormalized([])[0]).toBe(1);
  expect(foliage.getAttribute('TEXCOORD_2')?.getMaxNormalized([])[0]).toBe(1);
  expect(foliage.getMaterial()?.getAlphaMode()).toBe('MASK');
});

it.each(['birch', 'boulder', 'tulip'])('%s is the same in a file of its own and in a larger one', async (name) => {
  const model = growPlant(name, { lod: 2 });
  const read = await new WebIO().registerExtensions(ALL_EXTENSIONS).readBinary(plantsToGlb([model], nodeCodecs));
  const [own, added] = [read.getRoot().listMeshes()[0], addPlantMesh(new Document(), model, nodeCodecs, new Map())].map(
    (mesh) =>
      mesh.listPrimitives().map((part) => {
        const material = part.getMaterial();
        const info = material.getBaseColorTextureInfo();
        return [
          part.listSemantics(),
          [part.getIndices(), ...part.listAttributes()].map((values) => values.getArray().join()),
          ['BaseColor', 'Normal', 'Occlusion', 'MetallicRoughness'].map((slot) =>
            Buffer.from(material[`get${slot}Texture`]()?.getImage() ?? []).toString('hex'),
          ),
          [material.getName(), material.getAlphaMode(), material.getAlphaCutoff(), material.getDoubleSided()],
          [material.getRoughnessFactor(), material.getMetallicFactor(), material.listExtensions().length],
          material.getExtension('KHR_materials_diffuse_transmission')?.getDiffuseTransmissionTexture()?.getName(),
          [info.getWrapS(), info.getWrapT(), info.getMinFilter(), info.getMagFilter()],
        ];
      }),
  );
  expect(own).toEqual(added);
});

it.each(['oak', 'saguaro', 'boulder', 'tulip'])('the faces of %s wind the way its normals point', (name) => {
  const { positions: p, normals, indices, groups } = geometryOf(name);
  let agreeing = 0;
  for (let at = 0; at < groups[0].count; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => 3 * indices[at + corner]);
    const edge = (to: number, axis: number) => p[to + (axis % 3)] - p[a + (axis % 3)];
    const facing = [0, 1, 2].reduce(
      (sum, i) => sum + normals[a + i] * (edge(b, i + 1) * edge(c, i + 2) - edge(b, i + 2) * edge(c, i + 1)),
      0,
    );
    if (facing >= 0) agreeing += 3;
  }
  expect(agreeing / groups[0].count).toBeGreaterThan(0.95);
});
