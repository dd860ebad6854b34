import { CrownLight } from './crown-light.js';
import type { PlantInfo } from './info.js';
import { SPRAY, type Sprays } from './organs/organ.js';
import { findSeat, JOINT as JOINT_SIZE, seat as sharedSeat } from './seat.js';
import { PlantState } from './state.js';

/** A card is where it starts, the way it points, and the way it faces. */
export const CARD = 9;

/** Where everything is, short of polygons. */
export interface PlantDescription {
  info: PlantInfo;
  state: PlantState;
  /** @internal */
  readonly joints: Float32Array;
  /** For each organ, the offset of its first joint. @internal */
  readonly firstJoints: Int32Array;
  /** @internal */
  readonly cards: Float32Array;
  /** @internal */
  readonly crown: CrownLight | undefined;
}

// Engines do not fold imported constants.
const { parent: PARENT, at: AT, direction: DIRECTION, jitter: JITTER, slack: SLACK, stride: ROW } = SPRAY;
const [JOINT, seat] = [JOINT_SIZE, sharedSeat];

const AT_REST = new PlantState();

/** Walks an organ from its seat, bending it at each joint by its own curl and by light, weight and wind. */
function walkOrgan(description: PlantDescription, index: number): void {
  const { info, state, joints } = description;
  const organ = info.organs[index];
  const { along } = organ.profile;
  seat[7] = organ.at;
  findSeat(description, organ.parent);
  const px = seat[3],
    py = seat[4],
    pz = seat[5],
    pw = seat[6];
  const scale = state.emerged;
  const tx = 2 * (py * organ.z - pz * organ.y),
    ty = 2 * (pz * organ.x - px * organ.z),
    tz = 2 * (px * organ.y - py * organ.x);
  let x = seat[0] + scale * (organ.x + pw * tx + py * tz - pz * ty);
  let y = seat[1] + scale * (organ.y + pw * ty + pz * tx - px * tz);
  let z = seat[2] + scale * (organ.z + pw * tz + px * ty - py * tx);
  let qx = pw * organ.qx + px * organ.qw + py * organ.qz - pz * organ.qy;
  let qy = pw * organ.qy - px * organ.qz + py * organ.qw + pz * organ.qx;
  let qz = pw * organ.qz + px * organ.qy - py * organ.qx + pz * organ.qw;
  let qw = pw * organ.qw - px * organ.qx - py * organ.qy - pz * organ.qz;
  const wilt = state.wilt * state.wilt * (3 - 2 * state.wilt);
  const rise = organ.rise - wilt * organ.sag;
  const curlTip = organ.curlTip + wilt * organ.limp;
  const windX = organ.flex * state.springs[4 * organ.spring];
  const windZ = organ.flex * state.springs[4 * organ.spring + 1] + organ.sunward;
  let dx = 2 * (qx * qy - qw * qz),
    dy = 1 - 2 * (qx * qx + qz * qz),
    dz = 2 * (qy * qz + qw * qx);
  let at = description.firstJoints[index];
  // Leaves and boughs lie on the ground instead of sinking into it.
  const floor = organ.parent < 0 && organ.skin.shape !== 'blade' ? -Infinity : 0.02 * organ.length * scale;
  let bits = organ.seed | 0;
  let strayX = 0,
    strayZ = 0;
  for (let joint = 0; ; joint++, at += JOINT) {
    joints[at] = x;
    joints[at + 1] = y;
    joints[at + 2] = z;
    joints[at + 3] = qx;
    joints[at + 4] = qy;
    joints[at + 5] = qz;
    joints[at + 6] = qw;
    if (joint === along.length - 1) return;
    const from = along[joint],
      to = along[joint + 1],
      span = to - from;
    const from2 = from * from,
      to2 = to * to,
      left = (1 - from) * (1 - from),
      after = (1 - to) * (1 - to);
    // Half the turn in the organ's own frame...
    let ax =
      -0.5 *
      (organ.curl * span + organ.curlBase * (left * left - after * after) + curlTip * (to2 * to2 - from2 * from2));
    const ay = 0.5 * organ.twist * span;
    let az = 0.5 * organ.sweep * span;
    if (organ.wander !== 0) {
      // Each kink undoes most of the last, so a crooked limb still keeps its heading.
      bits = (Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d) + 0x3779b9) | 0;
      const kink = organ.wander * Math.sqrt(Math.abs(span));
      const kinkX = kink * (((bits >>> 22) & 1023) / 1023 - 0.5) - 0.55 * strayX;
      const kinkZ = kink * (((bits >>> 12) & 1023) / 1023 - 0.5) - 0.55 * strayZ;
      strayX += kinkX;
      strayZ += kinkZ;
      ax += kinkX;
      az += kinkZ;
    }
    ax *= ax * ax < 3 ? 1 + ax * ax * (1 / 3) : 2;
    // ...and half the turn in the world's, towards the sum of the forces.
    const up = rise - organ.level * dy;
    const half = 0.5 * span;
    const bx = half * (dy * windZ - dz * up),
      by = half * (dz * windX - dx * windZ),
      bz = half * (dx * up - dy * windX);
    const rx = qx + qw * ax + qy * az - qz * ay;
    const ry = qy + qw * ay + qz * ax - qx * az;
    const rz = qz + qw * az + qx * ay - qy * ax;
    const rw = qw - qx * ax - qy * ay - qz * az;
    qx = rx + bx * rw + by * rz - bz * ry;
    qy = ry + by * rw + bz * rx - bx * rz;
    qz = rz + bz * rw + bx * ry - by * rx;
    qw = rw - bx * rx - by * ry - bz * rz;
    const unit = 1 / Math.sqrt(qx * qx + qy * qy + qz * qz + qw * qw);
    qx *= unit;
    qy *= unit;
    qz *= unit;
    qw *= unit;
    const ex = 2 * (qx * qy - qw * qz),
      ey = 1 - 2 * (qx * qx + qz * qz),
      ez = 2 * (qy * qz + qw * qx);
    const stride = half * organ.length * scale;
    x += (dx + ex) * stride;
    y += (dy + ey) * stride;
    z += (dz + ez) * stride;
    if (y < floor) y = floor;
    dx = ex;
    dy = ey;
    dz = ez;
  }
}

function placeCards(description: PlantDescription, sprays: Sprays, crown: CrownLight): void {
  const { cards, state } = description;
  const { rows, facing, shell } = sprays;
  const { probe } = crown;
  const droop = sprays.droop + 1.5 * state.wilt;
  for (let card = 0, row = 0; row < rows.length; card += CARD, row += ROW) {
    seat[7] = rows[row + AT];
    findSeat(description, rows[row + PARENT] | 0);
    const qx = seat[3],
      qy = seat[4],
      qz = seat[5],
      qw = seat[6];
    const lx = rows[row + DIRECTION],
      ly = rows[row + DIRECTION + 1],
      lz = rows[row + DIRECTION + 2];
    const tx = 2 * (qy * lz - qz * ly),
      ty = 2 * (qz * lx - qx * lz),
      tz = 2 * (qx * ly - qy * lx);
    let dx = lx + qw * tx + qy * tz - qz * ty;
    let dy = ly + qw * ty + qz * tx - qx * tz - droop * rows[row + SLACK] + 1e-6;
    let dz = lz + qw * tz + qx * ty - qy * tx;
    let unit = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
    // Leaves turn to the light: up, and out of the crown.
    const outward = (1 - facing) / Math.sqrt(seat[0] * seat[0] + seat[2] * seat[2] + 1e-6);
    let nx = seat[0] * outward + rows[row + JITTER];
    let ny = 0.2 + facing + rows[row + JITTER + 1];
    let nz = seat[2] * outward + rows[row + JITTER + 2];
    if (shell > 0) {
      // A few large cards hide most when they lie in the crown's surface, like tiles.
      for (let axis = 0; axis < 3; axis++) probe[axis] = seat[axis];
      crown.sample();
      const reach = shell / Math.sqrt(probe[0] * probe[0] + probe[1] * probe[1] + probe[2] * probe[2] + 1e-6);
      nx = nx * (1 - shell) + probe[0] * reach;
      ny = ny * (1 - shell) + probe[1] * reach;
      nz = nz * (1 - shell) + probe[2] * reach;
      const sticking = (shell * (dx * nx + dy * ny + dz * nz)) / (nx * nx + ny * ny + nz * nz + 1e-6);
      dx -= sticking * nx;
      dy -= sticking * ny;
      dz -= sticking * nz;
      unit = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
    }
    dx *= unit;
    dy *= unit;
    dz *= unit;
    const shared = nx * dx + ny * dy + nz * dz;
    nx -= shared * dx - 1e-6;
    ny -= shared * dy;
    nz -= shared * dz;
    const normal = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
    cards[card] = seat[0];
    cards[card + 1] = seat[1];
    cards[card + 2] = seat[2];
    cards[card + 3] = dx;
    cards[card + 4] = dy;
    cards[card + 5] = dz;
    cards[card + 6] = nx * normal;
    cards[card + 7] = ny * normal;
    cards[card + 8] = nz * normal;
  }
}

function emptyDescription(info: PlantInfo, state: PlantState): PlantDescription {
  const firstJoints = new Int32Array(info.organs.length);
  let length = 0;
  for (let index = 0; index < firstJoints.length; index++) {
    firstJoints[index] = length;
    length += JOINT * info.organs[index].profile.along.length;
  }
  const cards = new Float32Array(CARD * (info.sprays?.count ?? 0));
  return {
    info,
    state,
    joints: new Float32Array(length),
    firstJoints,
    cards,
    crown: cards.length ? new CrownLight() : undefined,
  };
}

/**
 * Stage 5. Given `into`, an earlier description of the same seed and level of detail, it allocates nothing.
 *
 * @example
 * ```ts
 * import { currentInfo, describePlant, makeSeed } from 'verdure/plants';
 *
 * console.log(describePlant(currentInfo(makeSeed('tulip'))).joints.length);
 * ```
 */
export function describePlant(info: PlantInfo, state: PlantState = AT_REST, into?: PlantDescription): PlantDescription {
  const fits = into?.info.seed === info.seed && into.info.lod === info.lod;
  const description = fits ? into : emptyDescription(info, state);
  description.info = info;
  description.state = state;
  for (let index = 0; index < info.organs.length; index++) walkOrgan(description, index);
  if (info.sprays && description.crown) {
    description.crown.measure(description);
    placeCards(description, info.sprays, description.crown);
  }
  return description;
}
