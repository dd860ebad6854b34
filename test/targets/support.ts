import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { decode } from 'fast-png';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { build } from '../../src/entries/node.js';
import { TARGETS } from '../support/operators.js';

/** It would end a string, start a formula or run a command, if any file took it for code. */
export const AWKWARD = `=1+1","x'); import os # </script> \${y}é`;
export const CORNERS = { northWest: 430, northEast: 160, southWest: -40, southEast: 50 };

export const io = new NodeIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });

function cornersFile(columns: number, rows: number) {
  const { northWest, northEast, southWest, southEast } = CORNERS;
  const lines = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const [east, south] = [column / (columns - 1), row / (rows - 1)];
      const [top, bottom] = [northWest + east * (northEast - northWest), southWest + east * (southEast - southWest)];
      return (top + south * (bottom - top) + 14 * Math.sin(5 * Math.PI * east) * Math.sin(2 * Math.PI * south)).toFixed(
        3,
      );
    }).join(' '),
  );
  return `ncols ${columns}\nnrows ${rows}\nxllcenter 0\nyllcenter 0\ncellsize 25\n${lines.join('\n')}\n`;
}

/** One triangle that faces up and points east, under a node that mirrors and doubles it. */
function arrowModel() {
  const document = new Document();
  const positions = document.createAccessor().setBuffer(document.createBuffer()).setType('VEC3');
  positions.setArray(Float32Array.of(-3, 0, 0, 0, 0, 1, 0, 0, -2));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  document.createScene().addChild(document.createNode().setMesh(mesh).setScale([-2, 2, 2]).setTranslation([0, 1, 0]));
  return io.writeBinary(document);
}

/** Builds a small world whose four corners differ, 1200 m wide, with a tree, a model, a mere name and ground cover. */
export async function buildCorners(
  folder: string,
  { rows = 49, targets = TARGETS, set = [], threads = 1, out = 'out', tile } = {},
) {
  writeFileSync(join(folder, 'corners.asc'), cornersFile(49, rows));
  writeFileSync(join(folder, 'arrow.glb'), await arrowModel());
  const recipe = {
    base: { type: 'file', path: 'corners.asc' },
    resolution: 200,
    simulation: 65,
    water: { rivers: 4 },
    scatter: {
      defaults: false,
      assets: {
        spruce: { density: 3, variants: 2, height: [200, 500] },
        arrow: { model: 'arrow.glb', class: 'rocks', density: 1, footprint: 0 },
        [AWKWARD]: { external: true, class: 'shrubs', density: 1, footprint: 0 },
        tuft: { species: 'meadow-grass', class: 'grass', density: 50, variants: 1, height: [0, 100] },
      },
    },
    targets: {
      name: AWKWARD,
      textureSize: 64,
      assets: { [AWKWARD]: { unreal: '/Game/Own/Bush', unity: 'Assets/Own/Bush.prefab', godot: 'res://bush.glb' } },
    },
  };
  writeFileSync(join(folder, 'corners.json'), JSON.stringify(recipe));
  const warnings: string[] = [];
  const options = {
    out: join(folder, out),
    targets,
    set,
    threads,
    tile,
    cache: false,
    onWarning: (text) => warnings.push(text),
  };
  const result = await build(join(folder, 'corners.json'), options);
  const path = (name: string) => join(options.out, name);
  const bytes = (name: string) => new Uint8Array(readFileSync(path(name)));
  const text = (name: string) => readFileSync(path(name), 'utf8');
  return {
    ...result,
    warnings,
    path,
    bytes,
    text,
    json: (name) => JSON.parse(text(name)),
    png: (name) => decode(bytes(name)),
  };
}

export function largest(values: Iterable<number>) {
  let most = 0;
  for (const value of values) most = Math.max(most, Math.abs(value));
  return most;
}

/** Every triangle under the nodes whose names start with `prefix`, as corners of east, north and height. */
export function trianglesOf(document, prefix: string) {
  const triangles = [];
  for (const node of document.getRoot().listNodes()) {
    if (!node.getName().startsWith(prefix) || !node.getMesh()) continue;
    const [dx, dy, dz] = node.getWorldTranslation();
    for (const primitive of node.getMesh().listPrimitives()) {
      const corners = Array.from(primitive.getIndices().getArray(), (index) => {
        const [x, y, z] = primitive.getAttribute('POSITION').getElement(index, []);
        return [x + dx, -(z + dz), y + dy];
      });
      for (let at = 0; at < corners.length; at += 3) triangles.push(corners.slice(at, at + 3));
    }
  }
  return triangles;
}

/** Positive for a triangle that runs anticlockwise from above. */
export function areaOf([a, b, c]) {
  return ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
}

/** The height of triangles over a place, or NaN where there are none. */
export function surfaceOf(triangles, bucket: number) {
  const buckets = new Map();
  for (const triangle of triangles) {
    const [xs, ys] = [0, 1].map((axis) => triangle.map((corner) => corner[axis] / bucket));
    for (let x = Math.floor(Math.min(...xs) - 0.01); x <= Math.max(...xs) + 0.01; x++)
      for (let y = Math.floor(Math.min(...ys) - 0.01); y <= Math.max(...ys) + 0.01; y++)
        buckets.has(`${x},${y}`) ? buckets.get(`${x},${y}`).push(triangle) : buckets.set(`${x},${y}`, [triangle]);
  }
  return (x: number, y: number) => {
    for (const [a, b, c] of buckets.get(`${Math.floor(x / bucket)},${Math.floor(y / bucket)}`) ?? []) {
      const whole = areaOf([a, b, c]);
      const [u, v] = [areaOf([[x, y], b, c]) / whole, areaOf([a, [x, y], c]) / whole];
      if (Math.min(u, v, 1 - u - v) > -1e-4) return u * a[2] + v * b[2] + (1 - u - v) * c[2];
    }
    return Number.NaN;
  };
}
