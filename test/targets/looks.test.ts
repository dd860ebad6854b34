import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '@gltf-transform/core';
import { KHRTextureTransform } from '@gltf-transform/extensions';
import { decode, encode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { expect, it } from 'vitest';
import { build } from '../../src/entries/node.js';
import { addOwnModel } from '../../src/export/targets/own-model.js';
import { DEEP_WATER } from '../../src/export/targets/water-look.js';
import { LINEAR } from '../../src/plants/colour.js';
import { scratchFolder } from '../support/programs.js';
import { areaOf, io, surfaceOf, trianglesOf } from './support.js';

const out = scratchFolder();
const SIZE = [3000, 2000];
const scatter = {
  defaults: false,
  assets: Object.fromEntries(['a', 'b', 'c'].map((name) => [name, { external: true, density: 0.5 }])),
};
const steps = [];
const { world } = await build(
  { size: SIZE, simulation: 65, resolution: 129, scatter, targets: { textureSize: 64 } },
  { out, targets: ['gltf'], threads: 1, onProgress: (progress) => steps.push(progress) },
);
const bytesOf = (name) => new Uint8Array(readFileSync(join(out, 'gltf', name)));
const meshNamed = (document, name) =>
  document
    .getRoot()
    .listMeshes()
    .find((mesh) => mesh.getName() === name)
    ?.listPrimitives()[0];

it('colours the sea by its depth, from clear at the shore to opaque at the rim', async () => {
  const sea = meshNamed(await io.readBinary(bytesOf('world.glb')), 'water_still');
  const { width, height, data } = decode(sea.getMaterial().getBaseColorTexture().getImage());
  const corners = Array.from({ length: sea.getAttribute('POSITION').getCount() }, (_, i) => {
    const [[x, level, z], [u, v]] = ['POSITION', 'TEXCOORD_0'].map((name) => sea.getAttribute(name).getElement(i, []));
    const at = 4 * (Math.floor(v * height) * width + Math.floor(u * width));
    const inset = Math.min(x, -z, world.size[0] - x, world.size[1] + z);
    return {
      inset,
      depth: inset > 200 ? level - world.at(x, -z).height : Number.NaN,
      pixel: [...data.subarray(at, at + 4)],
    };
  });
  const opacities = (picks) => corners.filter(picks).map(({ pixel }) => pixel[3]);
  const [dry, deep] = [opacities(({ depth }) => depth < -5), opacities(({ depth }) => depth > 14)];
  expect(Math.min(dry.length, deep.length)).toBeGreaterThan(10);
  expect([Math.max(...dry) < 160, Math.min(...deep) > 235]).toEqual([true, true]);
  const rim = corners.filter(({ inset }) => inset < 1).map(({ pixel }) => pixel.join());
  expect(new Set(rim)).toEqual(new Set([[...DEEP_WATER, 255].join()]));
});

it("rings an island with open sea of the rim's colour, beside world.glb", async () => {
  expect(meshNamed(await io.readBinary(bytesOf('world.glb')), 'water_horizon')).toBeUndefined();
  for (const name of ['horizon.glb', 'water.glb']) {
    expect((await validateBytes(bytesOf(name))).issues.numErrors).toBe(0);
    const document = await io.readBinary(bytesOf(name));
    const triangles = trianglesOf(document, 'water_horizon');
    expect(triangles.map((triangle) => areaOf(triangle) > 0)).toEqual(Array(8).fill(true));
    const level = surfaceOf(triangles, 10_000);
    const [east, north] = world.size;
    for (const place of [
      [0, 0],
      [east, north],
      [-30_000, 500],
      [900, 30_000],
    ])
      expect(level(...place)).toBeCloseTo(-0.03, 3);
    expect(level(100, 100)).toBeNaN();
    const colour = meshNamed(document, 'water_horizon').getMaterial().getBaseColorFactor();
    expect(colour).toEqual([...DEEP_WATER.map((value) => LINEAR[value]), 1]);
  }
});

it("moves the progress on as each plant's file is made, and never back", () => {
  const fractions = steps.map(({ fraction }) => fraction);
  expect(fractions).toEqual([...fractions].sort((a, b) => a - b));
  const afterGround = steps.slice(steps.findLastIndex(({ step }) => step === 'gltf') + 1);
  expect(new Set(afterGround.map(({ fraction }) => fraction)).size).toBe(3);
  expect(fractions.at(-1)).toBeCloseTo(1);
});

it("bakes a model's texture transform into the coordinates that its colour uses", async () => {
  const source = new Document();
  const buffer = source.createBuffer();
  const accessor = (type, ...values) =>
    source.createAccessor().setBuffer(buffer).setType(type).setArray(Float32Array.from(values));
  const texture = source
    .createTexture()
    .setMimeType('image/png')
    .setImage(encode({ width: 1, height: 1, data: new Uint8Array(4) }));
  const material = source.createMaterial().setBaseColorTexture(texture);
  const transform = source
    .createExtension(KHRTextureTransform)
    .createTransform()
    .setOffset([0, 1])
    .setScale([0.5, 0.25])
    .setRotation(Math.PI / 2);
  material.getBaseColorTextureInfo().setTexCoord(1).setExtension('KHR_texture_transform', transform);
  const primitive = source
    .createPrimitive()
    .setMaterial(material)
    .setAttribute('POSITION', accessor('VEC3', 0, 0, 0, 1, 0, 0, 0, 1, 0))
    .setAttribute('TEXCOORD_0', accessor('VEC2', 9, 9, 9, 9, 9, 9))
    .setAttribute('TEXCOORD_1', accessor('VEC2', 0, 0, 1, 0, 0, 1));
  source.createScene().addChild(source.createNode().setMesh(source.createMesh().addPrimitive(primitive)));
  const mesh = await addOwnModel(new Document(), await io.writeBinary(source), 'own');
  const uvs = [...mesh.listPrimitives()[0].getAttribute('TEXCOORD_0').getArray()];
  expect(uvs).toEqual([0, 1, 0, 0.5, 0.25, 1].map((value) => expect.closeTo(value)));
});
