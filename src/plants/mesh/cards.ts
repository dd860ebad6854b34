import type { CrownLight } from '../crown-light.js';
import { CARD, type PlantDescription } from '../description.js';
import { SPRAY, type Sprays } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';

// Engines do not fold imported constants.
const { length: LENGTH, tone: TONE, warmth: WARMTH, stride: ROW } = SPRAY;

export function cardColumns(sprays: Sprays): number {
  return sprays.creased ? 2 : 1;
}

/** Writes the listed sprays as cards, lit as parts of the crown. */
export function sweepCards(
  description: PlantDescription,
  drawn: readonly number[],
  geometry: PlantGeometry,
  first: number,
): void {
  const { positions, normals, colours } = geometry;
  const { cards, state } = description;
  const sprays = description.info.sprays as Sprays;
  const crown = description.crown as CrownLight;
  const { rows, shade } = sprays;
  const { probe } = crown;
  const columns = cardColumns(sprays);
  const fold = sprays.creased ? Math.min(1.2, Math.max(-1.2, sprays.fold)) : 0;
  const { width, setBack } = sprays;
  const { emerged, wilt } = state;
  const narrowed = 1 - 0.35 * fold * fold;
  const step = 2 / columns;
  let out = 3 * first;
  for (let i = 0; i < drawn.length; i++) {
    const card = drawn[i] * CARD,
      row = drawn[i] * ROW;
    const length = rows[row + LENGTH] * emerged;
    const dx = cards[card + 3],
      dy = cards[card + 4],
      dz = cards[card + 5];
    const nx = cards[card + 6],
      ny = cards[card + 7],
      nz = cards[card + 8];
    const sx = dy * nz - dz * ny,
      sy = dz * nx - dx * nz,
      sz = dx * ny - dy * nx;
    const half = 0.5 * length * width;
    const tone = rows[row + TONE],
      warmth = rows[row + WARMTH];
    const red = Math.min(1, tone * (1 + warmth)) * (1 - 0.05 * wilt);
    const green = tone * (warmth > 0 ? 1 - 0.8 * warmth : 1) * (1 - 0.35 * wilt);
    const blue = Math.min(1, tone * (1 - warmth)) * (1 - 0.65 * wilt);
    for (let end = 0; end < 2; end++) {
      const forward = length * (end - setBack);
      const cx = cards[card] + dx * forward,
        cy = cards[card + 1] + dy * forward,
        cz = cards[card + 2] + dz * forward;
      for (let column = 0; column <= columns; column++, out += 3) {
        const across = column * step - 1;
        const side = across * half * narrowed;
        // Two triangles are creased along their diagonal, so that no card is ever a line.
        const lift = half * (columns === 2 ? 0.9 * Math.abs(across) * fold : column === end ? 0.25 : -0.4);
        const x = cx + sx * side + nx * lift,
          y = cy + sy * side + ny * lift,
          z = cz + sz * side + nz * lift;
        positions[out] = x;
        positions[out + 1] = y;
        positions[out + 2] = z;
        // A small card takes the crown's light once at each end; a large one needs it at each corner.
        if (column === 0 || columns === 1) {
          probe[0] = columns === 1 ? 0.5 * (x + cx) : cx;
          probe[1] = columns === 1 ? 0.5 * (y + cy) : cy;
          probe[2] = columns === 1 ? 0.5 * (z + cz) : cz;
          crown.sample();
        }
        const bend = 0.25 * across;
        const wx = probe[0] + 0.45 * nx + bend * sx;
        const wy = probe[1] + 0.45 * ny + bend * sy + 0.55;
        const wz = probe[2] + 0.45 * nz + bend * sz + 1e-6;
        const unit = 1 / Math.sqrt(wx * wx + wy * wy + wz * wz);
        normals[out] = wx * unit;
        normals[out + 1] = wy * unit;
        normals[out + 2] = wz * unit;
        const light = (1 - shade * (1 - probe[3])) * (end === 0 ? 1 - 0.2 * shade : 1);
        colours[out] = red * light;
        colours[out + 1] = green * light;
        colours[out + 2] = blue * light;
      }
    }
  }
}
