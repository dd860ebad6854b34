import type { PlantDescription } from '../description.js';
import { CUTOUT, type Organ, ringsOf, SOLID, SPRAY, type Sprays } from '../organs/organ.js';
import { allocateGeometry, type GeometryGroup, type PlantGeometry, writeQuads } from './buffers.js';
import { cardColumns } from './cards.js';
import { circleOf } from './circle.js';

/** Which vertices belong to what. It holds for a plant's whole life, as do its indices and texture coordinates. */
export interface MeshLayout {
  readonly organs: readonly number[];
  readonly firstVertices: readonly number[];
  readonly cards: readonly number[];
  readonly firstCardVertex: number;
}

const TOO_SMALL = 1e-6;

function sheetsOf({ skin, wedges }: Organ): number {
  return skin.shape === 'boulder' ? (wedges?.length ?? 6) : 1;
}

function rowsOf(organ: Organ): number {
  return organ.skin.shape === 'boulder' ? organ.skin.sides : ringsOf(organ) - 1;
}

function mapOrgan(organ: Organ, uvs: Float32Array, first: number): void {
  const { along, width, polar } = organ.profile;
  const { shape, tile, sides, stride, material } = organ.skin;
  const circle = circleOf(sides);
  let out = 2 * first;
  for (let ring = 0, rings = ringsOf(organ); ring < rings; ring++) {
    const joint = Math.min(ring * stride, along.length - 1);
    for (let side = 0; side <= sides; side++, out += 2) {
      let u = shape === 'blade' ? 0.5 + (side / sides - 0.5) * width[joint] : (side / sides) * organ.wrapsAround;
      // A bell's rim can turn back on itself, so cut-out tubes count joints instead of distance.
      let v = material === SOLID ? along[joint] * organ.wrapsAlong : joint / (along.length - 1);
      if (polar) {
        u = 0.5 + 0.5 * polar[joint] * circle[2 * side];
        v = 0.5 + 0.5 * polar[joint] * circle[2 * side + 1];
      }
      uvs[out] = tile.u + u * tile.width;
      uvs[out + 1] = tile.v + v * tile.height;
    }
  }
}

function mapTimber(
  { stations = [], skin: { sides }, wrapsAround, wrapsAlong }: Organ,
  uvs: Float32Array,
  first: number,
): void {
  for (let ring = 0, vertex = 0; ring < stations.length; ring++) {
    for (let side = 0; side <= sides; side++, vertex++) {
      uvs[2 * (first + vertex)] = (side / sides) * wrapsAround;
      uvs[2 * (first + vertex) + 1] = stations[ring] * wrapsAlong;
    }
  }
}

function mapCards(sprays: Sprays, { cards, firstCardVertex }: MeshLayout, uvs: Float32Array): void {
  const { tile, rows } = sprays;
  const columns = cardColumns(sprays);
  // Every card has the same coordinates, or their mirror image.
  const size = 4 * (columns + 1);
  const both = new Float32Array(2 * size);
  for (let corner = 0; corner < size; corner++) {
    const [column, line] = [corner % (columns + 1), Math.floor(corner / (columns + 1))];
    both[2 * corner] = tile.u + (tile.width * (line < 2 ? column : columns - column)) / columns;
    both[2 * corner + 1] = tile.v + tile.height * (line & 1);
  }
  for (let place = 0, out = 2 * firstCardVertex; place < cards.length; place++) {
    const from = rows[cards[place] * SPRAY.stride + SPRAY.mirror] > 0 ? size : 0;
    for (let at = from; at < from + size; at++) uvs[out++] = both[at];
  }
}

/** Counts, allocates once, and writes all that never moves. With `trim`, parts of no size are left out. */
export function layOut(description: PlantDescription, trim: boolean): { layout: MeshLayout; geometry: PlantGeometry } {
  const { organs: all, sprays } = description.info;
  const organs: number[] = [];
  const firstVertices: number[] = [];
  const cards: number[] = [];
  for (let card = 0; sprays && card < sprays.count; card++) {
    if (!trim || sprays.rows[card * SPRAY.stride + SPRAY.length] > TOO_SMALL) cards.push(card);
  }
  const columns = sprays ? cardColumns(sprays) : 0;
  const groups: GeometryGroup[] = [];
  let vertices = 0;
  for (const material of [SOLID, CUTOUT]) {
    let count = material === CUTOUT ? 6 * columns * cards.length : 0;
    for (let index = 0; index < all.length; index++) {
      const organ = all[index];
      const { skin } = organ;
      if (skin.material !== material || skin.shape === 'none') continue;
      if (trim && (organ.length < TOO_SMALL || organ.width < TOO_SMALL)) continue;
      organs.push(index);
      firstVertices.push(vertices);
      vertices += sheetsOf(organ) * (skin.sides + 1) * (rowsOf(organ) + 1);
      count += sheetsOf(organ) * 6 * skin.sides * rowsOf(organ);
    }
    groups.push({ material, start: groups[0]?.count ?? 0, count });
  }
  const layout = { organs, firstVertices, cards, firstCardVertex: vertices };
  const geometry = allocateGeometry(vertices + 2 * (columns + 1) * cards.length, groups);
  let written = 0;
  for (let place = 0; place < organs.length; place++) {
    const organ = all[organs[place]];
    const { sides } = organ.skin;
    const rows = rowsOf(organ);
    for (let sheet = 0; sheet < sheetsOf(organ); sheet++) {
      written = writeQuads(
        geometry.indices,
        written,
        firstVertices[place] + sheet * (sides + 1) * (rows + 1),
        sides,
        rows,
      );
    }
    if (organ.stations) mapTimber(organ, geometry.uvs, firstVertices[place]);
    else if (organ.skin.shape !== 'boulder') mapOrgan(organ, geometry.uvs, firstVertices[place]);
  }
  if (cards.length > 0) {
    // Each card's triangles are those of the card before, moved on by its vertices.
    const { indices } = geometry;
    const second = writeQuads(indices, written, vertices, columns, 1);
    for (let at = second; at < indices.length; at++) indices[at] = indices[at - 6 * columns] + 2 * (columns + 1);
  }
  if (sprays) mapCards(sprays, layout, geometry.uvs);
  return { layout, geometry };
}
