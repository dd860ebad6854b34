import type { PlantDescription } from '../description.js';
import { COLLAR, COLLAR_RING_COUNT, COLLAR_RINGS, collarSizes, shapeCollar } from '../organs/joins.js';
import type { Organ } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';
import { circleOf } from './circle.js';
import { loadedRing } from './sweep.js';

// Engines do not fold imported constants.
const { axis: AXIS, lead: LEAD, bend: BEND, end: END } = COLLAR;
const [ring, sizes] = [loadedRing, collarSizes];

/** The two barks blend within this many of the limb's radii of where they cross, and swell there by this many. */
const [FILLET_REACH, FILLET] = [1.1, 0.3];
/** The share of light that the crotch loses. */
const CROTCH_SHADE = 0.3;

/** For each vertex of the last collar: the way out of its parent, and how far it is part of the parent's surface. */
const blends = new Float64Array(4 * COLLAR_RING_COUNT * 33);

/** Where the limb's axis is at the collar's last ring. */
export const collarEnd: Float64Array = new Float64Array(3);

/** Writes the rings that lead a limb out of its parent, to `collarEnd`. The ring at its base must be loaded. */
export function writeCollar(
  { info: { organs }, state: { emerged } }: PlantDescription,
  index: number,
  { positions, colours }: PlantGeometry,
  first: number,
): void {
  const organ = organs[index];
  const { sides } = organ.skin;
  const circle = circleOf(sides);
  const radius = organ.width * (organ.profile.bole ?? organ.profile.width)[0] * emerged;
  const parent = organs[organ.parent].width * organ.parentGirth * emerged;
  sizes[0] = radius;
  sizes[1] = organ.length * emerged;
  sizes[2] = parent;
  shapeCollar(organ);
  const ax = sizes[AXIS],
    ay = sizes[AXIS + 1],
    az = sizes[AXIS + 2];
  const lead = sizes[LEAD],
    run = sizes[END] - sizes[BEND];
  const perReach = 1 / (FILLET_REACH * radius + 1e-12);
  for (let place = 0, out = 3 * first, blend = 0; place < 2 * COLLAR_RING_COUNT; place += 2) {
    const t = COLLAR_RINGS[place];
    const back = (1 - t) * (1 - t) * lead;
    const cx = -ax * back,
      cy = sizes[BEND] + t * t * run - ay * back,
      cz = -az * back;
    // The curve's heading, which leans towards the limb's own so that a square limb does not fold over.
    let tx = ax * (1 - t) * lead,
      ty = ay * (1 - t) * lead + (t + 0.08) * run + 1e-12,
      tz = az * (1 - t) * lead;
    const unit = 1 / Math.sqrt(tx * tx + ty * ty + tz * tz);
    tx *= unit;
    ty *= unit;
    tz *= unit;
    const turn = 1 / (1 + Math.max(-0.9, ty));
    const size = Math.min(COLLAR_RINGS[place + 1] * radius, Math.max(radius, 0.86 * parent));
    for (let side = 0; side <= sides; side++, blend += 4) {
      const s = circle[2 * side],
        c = circle[2 * side + 1];
      const ahead = s * tx + c * tz;
      const nx = s - ahead * tx * turn,
        ny = -ahead,
        nz = c - ahead * tz * turn;
      let x = cx + nx * size,
        y = cy + ny * size,
        z = cz + nz * size;
      const up = x * ax + y * ay + z * az;
      const rx = x - up * ax,
        ry = y - up * ay,
        rz = z - up * az;
      const apart = Math.sqrt(rx * rx + ry * ry + rz * rz) + 1e-12;
      const near = place === 0 ? 0 : Math.max(0, 1 - Math.abs(apart - parent) * perReach);
      // Where the two surfaces face the same way they already meet smoothly.
      const crease = Math.min(1, 1 - (nx * rx + ny * ry + nz * rz) / apart);
      const swell = FILLET * radius * near * near * crease;
      x += nx * swell;
      y += ny * swell;
      z += nz * swell;
      const light =
        0.94 * (1 - CROTCH_SHADE * near * crease * crease) * (1 - (place < 6 ? 0.9 : 0.6 * near) * organ.scar);
      for (let axis = 0; axis < 3; axis++, out++) {
        const bent = t * t * (collarEnd[axis] - ring[12 + axis] - ring[3 + axis] * sizes[END]);
        positions[out] = bent + ring[12 + axis] + ring[axis] * x + ring[3 + axis] * y + ring[6 + axis] * z;
        blends[blend + axis] = (ring[axis] * rx + ring[3 + axis] * ry + ring[6 + axis] * rz) / apart;
        colours[out] = ring[9 + axis] * light;
      }
      blends[blend + 3] = apart < parent || place === 0 ? 0.9 : 0.9 * near * near;
    }
  }
}

/** Turns the last collar's normals into its parent's as it nears it, so that light runs from one to the other with no crease. */
export function blendCollar({ skin: { sides } }: Organ, { normals }: PlantGeometry, first: number): void {
  for (let blend = 0, out = 3 * first; blend < 4 * COLLAR_RING_COUNT * (sides + 1); blend += 4, out += 3) {
    const share = blends[blend + 3];
    const x = normals[out] + (blends[blend] - normals[out]) * share,
      y = normals[out + 1] + (blends[blend + 1] - normals[out + 1]) * share + 1e-9,
      z = normals[out + 2] + (blends[blend + 2] - normals[out + 2]) * share;
    const unit = 1 / Math.sqrt(x * x + y * y + z * z);
    normals[out] = x * unit;
    normals[out + 1] = y * unit;
    normals[out + 2] = z * unit;
  }
}
