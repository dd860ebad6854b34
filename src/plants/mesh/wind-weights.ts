import type { PlantDescription } from '../description.js';
import { ringsOf, SPRAY } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';
import { cardColumns } from './cards.js';
import type { MeshLayout } from './layout.js';

/** The whole plant bends by the square of the height. */
function writeBend(positions: Float32Array, wind: Float32Array): void {
  let top = 1e-6;
  for (let at = 1; at < positions.length; at += 3) if (positions[at] > top) top = positions[at];
  for (let at = 1, out = 0; at < positions.length; at += 3, out += 4) {
    const height = positions[at] > 0 ? positions[at] / top : 0;
    wind[out] = height * height;
  }
}

/** Writes the weights that a shader sways the plant by. A child starts with its parent's, so nothing tears. */
export function writeWindWeights(
  { info }: PlantDescription,
  layout: MeshLayout,
  { positions, wind }: PlantGeometry,
): void {
  const { organs, sprays, rock } = info;
  const { body } = info.seed;
  if (rock || (body.genome === 'branching' && body.dead)) return;
  // For each organ: the distance out along its limb at its base, what it adds, and its limb's phase.
  const starts = new Float32Array(organs.length);
  const spans = new Float32Array(organs.length);
  const phases = new Float32Array(organs.length);
  let furthest = 1e-6;
  for (let index = 0; index < organs.length; index++) {
    const { parent, at, length, seed, skin } = organs[index];
    starts[index] = parent < 0 ? 0 : starts[parent] + spans[parent] * at;
    spans[index] = parent < 0 && skin.shape !== 'blade' ? 0 : length;
    phases[index] = parent < 0 || organs[parent].parent < 0 ? (seed & 255) / 255 : phases[parent];
    furthest = Math.max(furthest, starts[index] + spans[index]);
  }
  for (let place = 0; place < layout.organs.length; place++) {
    const index = layout.organs[place];
    const { profile, skin, stations } = organs[index];
    let out = 4 * layout.firstVertices[place];
    for (let ring = 0, rings = ringsOf(organs[index]); ring < rings; ring++) {
      const place = stations ? stations[ring] : profile.along[Math.min(ring * skin.stride, profile.along.length - 1)];
      const along = Math.min(1, Math.max(0, place));
      const limb = (starts[index] + spans[index] * along) / furthest;
      const flutter = skin.shape === 'blade' ? along * along * Math.min(1, organs[index].length / furthest) : 0;
      for (let side = 0; side <= skin.sides; side++, out += 4) {
        wind[out + 1] = limb * limb;
        wind[out + 2] = flutter;
        wind[out + 3] = phases[index];
      }
    }
  }
  if (sprays) {
    const perEnd = cardColumns(sprays) + 1;
    let out = 4 * layout.firstCardVertex;
    for (const card of layout.cards) {
      const parent = sprays.rows[card * SPRAY.stride + SPRAY.parent] | 0;
      const phase = phases[parent];
      const limb = (starts[parent] + spans[parent] * sprays.rows[card * SPRAY.stride + SPRAY.at]) / furthest;
      for (let corner = 0; corner < 2 * perEnd; corner++, out += 4) {
        wind[out + 1] = limb * limb;
        wind[out + 2] = corner < perEnd ? 0 : 1;
        wind[out + 3] = phase;
      }
    }
  }
  writeBend(positions, wind);
}
