import { cos, hypot, sin } from '../core/maths.js';
import { srgbByte } from './colour.js';
import { allocateGeometry, type PlantGeometry, writeQuads } from './mesh/buffers.js';
import { CUTOUT } from './organs/organ.js';
import type { PlantTexture } from './paint/canvas.js';
import { type Drawn, type Photograph, type Plane, photograph } from './photograph.js';

const VIEW = 128;
const OVERSAMPLE = 2;
const FINE = VIEW * OVERSAMPLE;

/** Shrinks four photographs into the quarters of one texture. Clear pixels take the mean colour. */
function atlasOf(images: readonly Photograph[]): PlantTexture {
  const side = 2 * VIEW;
  const sums = new Float32Array(4 * side * side);
  const mean = [0, 0, 0, 1e-9];
  for (const [view, { colours: image, normals }] of images.entries()) {
    for (let at = 0; at < image.length; at += 4) {
      if (image[at + 3] === 0) continue;
      const x = (view & 1) * VIEW + Math.floor(((at >> 2) % FINE) / OVERSAMPLE);
      const y = (view >> 1) * VIEW + Math.floor((at >> 2) / FINE / OVERSAMPLE);
      // Only light from straight above is baked in, which suits a sun on any side.
      const sky = 0.58 + 0.42 * normals[at + 1];
      for (let i = 0; i < 4; i++) {
        const value = i < 3 ? sky * image[at + i] : 1;
        sums[4 * (y * side + x) + i] += value;
        mean[i] += value;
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
    writeQuads(geometry.indices, 6 * face, 4 * face, 1, 1);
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
  const texture = atlasOf(planes.map((plane) => photograph(plant, plane, FINE)));
  return {
    geometry,
    materials: [{ name: 'billboard', texture, cutout: true, twoSided: false, crownNormals: true, roughness: 1 }],
  };
}
