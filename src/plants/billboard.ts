import { cos, hypot, sin } from '../core/maths.js';
import { LINEAR, srgbByte } from './colour.js';
import { allocateGeometry, type PlantGeometry, writeSheet } from './mesh/buffers.js';
import { CUTOUT } from './organs/organ.js';
import type { PlantTexture } from './paint/canvas.js';
import { ALPHA_CUTOFF, type PlantMaterial } from './textures.js';

interface Drawn {
  readonly geometry: PlantGeometry;
  /** One for each group. */
  readonly materials: readonly PlantMaterial[];
}

/** A picture plane: its corner, and the two edges from there. */
type Plane = readonly [corner: number[], right: number[], down: number[]];

const VIEW = 128;
const OVERSAMPLE = 2;
const FINE = VIEW * OVERSAMPLE;

function dot(a: ArrayLike<number>, at: number, b: readonly number[]): number {
  return a[at] * b[0] + a[at + 1] * b[1] + a[at + 2] * b[2];
}

/** Draws the plant onto a plane with a depth buffer, as linear RGB and coverage. */
function photograph({ geometry, materials }: Drawn, [corner, right, down]: Plane): Float32Array {
  const { positions, normals, uvs, colours, indices } = geometry;
  const forward = [0, 1, 2].map((i) => right[(i + 1) % 3] * down[(i + 2) % 3] - right[(i + 2) % 3] * down[(i + 1) % 3]);
  const project = (edge: number[]): Float32Array => {
    const [start, scale] = [dot(corner, 0, edge), FINE / dot(edge, 0, edge)];
    const along = new Float32Array(positions.length / 3);
    const [x, y, z] = edge;
    for (let i = 0; i < along.length; i++)
      along[i] = (positions[3 * i] * x + positions[3 * i + 1] * y + positions[3 * i + 2] * z - start) * scale;
    return along;
  };
  const [xs, ys, zs] = [right, down, forward].map(project);
  const image = new Float32Array(4 * FINE * FINE);
  const depths = new Float32Array(FINE * FINE).fill(Infinity);
  for (const [group, { start, count }] of geometry.groups.entries()) {
    const { width, height, pixels } = materials[group].texture;
    for (let at = start; at < start + count; at += 3) {
      const a = indices[at],
        b = indices[at + 1],
        c = indices[at + 2];
      const ax = xs[a],
        ay = ys[a];
      const perArea = 1 / ((xs[b] - ax) * (ys[c] - ay) - (xs[c] - ax) * (ys[b] - ay));
      const bByX = (ys[c] - ay) * perArea,
        bByY = (ax - xs[c]) * perArea,
        cByX = (ay - ys[b]) * perArea,
        cByY = (xs[b] - ax) * perArea;
      const left = Math.max(0, Math.ceil(Math.min(ax, xs[b], xs[c]))) | 0;
      const last = Math.min(FINE - 1, Math.floor(Math.max(ax, xs[b], xs[c]))) | 0;
      const bottom = Math.min(FINE - 1, Math.floor(Math.max(ay, ys[b], ys[c]))) | 0;
      for (let y = Math.max(0, Math.ceil(Math.min(ay, ys[b], ys[c]))) | 0; y <= bottom; y++) {
        for (let x = left; x <= last; x++) {
          const wb = (x - ax) * bByX + (y - ay) * bByY;
          const wc = (x - ax) * cByX + (y - ay) * cByY;
          if (!(wb >= 0 && wc >= 0 && wb + wc <= 1)) continue;
          const wa = 1 - wb - wc;
          const depth = wa * zs[a] + wb * zs[b] + wc * zs[c];
          const pixel = y * FINE + x;
          if (depth >= depths[pixel]) continue;
          const u = wa * uvs[2 * a] + wb * uvs[2 * b] + wc * uvs[2 * c];
          const v = wa * uvs[2 * a + 1] + wb * uvs[2 * b + 1] + wc * uvs[2 * c + 1];
          const texel = 4 * ((Math.floor(v * height) & (height - 1)) * width + (Math.floor(u * width) & (width - 1)));
          if (pixels[texel + 3] < 255 * ALPHA_CUTOFF) continue;
          depths[pixel] = depth;
          // Only light from straight above is baked in, which suits a sun on any side.
          const sky = 0.58 + 0.42 * (wa * normals[3 * a + 1] + wb * normals[3 * b + 1] + wc * normals[3 * c + 1]);
          for (let i = 0; i < 3; i++) {
            image[4 * pixel + i] =
              sky *
              LINEAR[pixels[texel + i]] *
              (wa * colours[3 * a + i] + wb * colours[3 * b + i] + wc * colours[3 * c + i]);
          }
          image[4 * pixel + 3] = 1;
        }
      }
    }
  }
  return image;
}

/** Shrinks four photographs into the quarters of one texture. Clear pixels take the mean colour. */
function atlasOf(images: readonly Float32Array[]): PlantTexture {
  const side = 2 * VIEW;
  const sums = new Float32Array(4 * side * side);
  const mean = [0, 0, 0, 1e-9];
  for (const [view, image] of images.entries()) {
    for (let at = 0; at < image.length; at += 4) {
      if (image[at + 3] === 0) continue;
      const x = (view & 1) * VIEW + Math.floor(((at >> 2) % FINE) / OVERSAMPLE);
      const y = (view >> 1) * VIEW + Math.floor((at >> 2) / FINE / OVERSAMPLE);
      for (let i = 0; i < 4; i++) {
        sums[4 * (y * side + x) + i] += image[at + i];
        mean[i] += image[at + i];
      }
    }
  }
  const pixels = new Uint8Array(sums.length);
  const clear = mean.map((sum) => srgbByte(sum / mean[3]));
  for (let at = 0; at < pixels.length; at += 4) {
    const covered = sums[at + 3];
    for (let i = 0; i < 3; i++) pixels[at + i] = covered > 0 ? srgbByte(sums[at + i] / covered) : clear[i];
    pixels[at + 3] = Math.round(255 * Math.sqrt(covered / (OVERSAMPLE * OVERSAMPLE)));
  }
  return { width: side, height: side, pixels };
}

/** The height at which foliage, seen from above, mostly lies. */
function canopyHeight({ positions }: PlantGeometry): number {
  let sum = 0;
  let weights = 1e-12;
  for (let at = 0; at < positions.length; at += 3) {
    const weight = hypot(positions[at], positions[at + 2]);
    sum += weight * positions[at + 1];
    weights += weight;
  }
  return sum / weights;
}

/** Three upright pictures of a plant that cross at its stem, and one from above: a billboard that needs no turning. */
export function billboardOf(plant: Drawn, height: number, radius: number): Drawn {
  const [top, reach] = [1.03 * height + 1e-4, 1.03 * radius + 1e-4];
  const planes = [0, 1, 2].map((view): Plane => {
    const [x, z] = [reach * cos((view * Math.PI) / 3), -reach * sin((view * Math.PI) / 3)];
    // The third picture is stored upside down, so that no trunk in the texture touches a crown.
    return view < 2
      ? [
          [-x, top, -z],
          [2 * x, 0, 2 * z],
          [0, -1.02 * top, 0],
        ]
      : [
          [-x, -0.02 * top, -z],
          [2 * x, 0, 2 * z],
          [0, 1.02 * top, 0],
        ];
  });
  planes.push([
    [-reach, canopyHeight(plant.geometry), -reach],
    [2 * reach, 0, 0],
    [0, 0, 2 * reach],
  ]);
  // Each sheet has a face on both sides: renderers flip a two-sided face's normals, which would blacken half the plant.
  const geometry = allocateGeometry(32, [{ material: CUTOUT, start: 0, count: 48 }]);
  const sways = plant.geometry.wind.some((weight) => weight > 0);
  for (let face = 0; face < 8; face++) {
    const view = face >> 1;
    const [corner, right, down] = planes[view];
    writeSheet(geometry.indices, 6 * face, 4 * face, 1, 1);
    for (let i = 0; i < 4; i++) {
      const [u, v, vertex] = [(i ^ face) & 1, 1 - (i >> 1), 4 * face + i];
      const [x, y, z] = corner.map((start, axis) => start + u * right[axis] + v * down[axis]);
      const size = hypot(x, 1.6 * reach, z);
      geometry.positions.set([x, y, z], 3 * vertex);
      geometry.normals.set([x / size, (1.6 * reach) / size, z / size], 3 * vertex);
      geometry.uvs.set([((view & 1) + u) / 2, ((view >> 1) + v) / 2], 2 * vertex);
      geometry.wind[4 * vertex] = sways ? Math.min(1, Math.max(0, y / top)) : 0;
    }
  }
  geometry.colours.fill(1);
  const texture = atlasOf(planes.map((plane) => photograph(plant, plane)));
  return {
    geometry,
    materials: [{ name: 'billboard', texture, cutout: true, twoSided: false, crownNormals: true, roughness: 1 }],
  };
}
