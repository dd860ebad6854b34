/** A run of triangles that share a material: 0 is opaque bark or stone, 1 is cut out by its texture. */
export interface GeometryGroup {
  readonly material: number;
  /** In indices. */
  readonly start: number;
  readonly count: number;
}

/** A triangle mesh in metres, with Y up and the plant's foot at the origin, as glTF and three.js expect. */
export interface PlantGeometry {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  /** Linear RGB that multiplies the texture: shade inside the crown, tints and wilting. */
  readonly colours: Float32Array;
  /** Four numbers from 0 to 1: bend of the whole plant, sway of the limb, flutter of the leaf, and phase. */
  readonly wind: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
  readonly groups: readonly GeometryGroup[];
}

export function allocateGeometry(vertices: number, groups: readonly GeometryGroup[]): PlantGeometry {
  const indices = groups.reduce((sum, group) => sum + group.count, 0);
  return {
    positions: new Float32Array(3 * vertices),
    normals: new Float32Array(3 * vertices),
    uvs: new Float32Array(2 * vertices),
    colours: new Float32Array(3 * vertices),
    wind: new Float32Array(4 * vertices),
    indices: vertices < 0xffff ? new Uint16Array(indices) : new Uint32Array(indices),
    groups: groups.filter((group) => group.count > 0),
  };
}

/** Writes the triangles of a sheet of vertices, `columns` quads wide, and returns the next free index. */
export function writeQuads(
  indices: PlantGeometry['indices'],
  start: number,
  first: number,
  columns: number,
  rows: number,
): number {
  let at = start;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at += 6) {
      const corner = first + row * (columns + 1) + column;
      const above = corner + columns + 1;
      // The diagonals mirror about the middle, so a blade bends the same on both sides.
      const mirrored = 2 * column < columns - 1;
      indices[at] = corner;
      indices[at + 1] = corner + 1;
      indices[at + 2] = mirrored ? above : above + 1;
      indices[at + 3] = mirrored ? corner + 1 : corner;
      indices[at + 4] = above + 1;
      indices[at + 5] = above;
    }
  }
  return at;
}
