// A network of right triangles that split along their long sides. The two triangles that share a long side form a
// diamond and split together, so the mesh has no cracks, within a chunk or between two.
import type { Grid } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';

/** A chunk's vertices as indices of the grid's samples, and its triangles, anticlockwise from above. */
export interface MeshChunk {
  readonly column: number;
  readonly row: number;
  readonly samples: Uint32Array;
  readonly indices: Uint32Array;
}

const SPLIT = Infinity;

/** A mesh that misses no sample of a grid of any size by more than `tolerance`. */
export class AdaptiveMesh {
  /** By a diamond's centre: a bound on its error, or SPLIT. The grid is padded to whole chunks. */
  private readonly errors: Float32Array;
  private readonly width: number;
  private readonly height: number;

  /** `side` is the cells on a chunk's side, a power of two. A mesh that keeps every sample of its rim meets any other. */
  constructor(
    private readonly grid: Grid,
    private readonly tolerance: number,
    private readonly side: number = 256,
    private readonly keepsRim: boolean = false,
  ) {
    const [width, height] = [grid.columns, grid.rows].map((count) => Math.ceil((count - 1) / side) * side + 1);
    this.width = width;
    this.height = height;
    this.errors = new Float32Array(width * height);
    for (let half = 1; half < side; half *= 2) {
      for (let y = 0, odd = 0; y < height; y += half, odd ^= 1)
        for (let x = odd ? 0 : half; x < width; x += 2 * half) this.judge(x, y, odd ? 0 : half, odd ? half : 0);
      for (let y = half, first = 1; y < height; y += 2 * half, first = -first)
        for (let x = half, lean = first; x < width; x += 2 * half, lean = -lean) this.judge(x, y, half, lean * half);
    }
  }

  /** Judges the diamond whose long side runs from its centre (x, y) by (dx, dy) each way. */
  private judge(x: number, y: number, dx: number, dy: number): void {
    const { errors, width, height, tolerance } = this;
    const { columns, rows, data } = this.grid;
    const half = dx || dy;
    const at = y * width + x;
    let below = 0;
    if (dx !== 0 && dy !== 0) {
      below = Math.max(errors[at - half], errors[at + half], errors[at - half * width], errors[at + half * width]);
    } else if (half > 1) {
      const near = half >> 1;
      for (let corner = 0; corner < 4; corner++) {
        const across = corner & 1 ? x + near : x - near;
        const down = corner & 2 ? y + near : y - near;
        if (across > 0 && down > 0 && across < width && down < height)
          below = Math.max(below, errors[down * width + across]);
      }
    }
    errors[at] = below;
    if (below === SPLIT || x - half >= columns - 1 || y - half >= rows - 1) return;
    // A triangle that crosses the grid's edge splits until its parts lie on one side.
    const crosses =
      (x + half >= columns && (dx !== 0 || x !== columns - 1)) || (y + half >= rows && (dy !== 0 || y !== rows - 1));
    const isOnRim = (dx === 0 && (x === 0 || x === columns - 1)) || (dy === 0 && (y === 0 || y === rows - 1));
    if (crosses || (isOnRim && this.keepsRim)) {
      errors[at] = SPLIT;
      return;
    }
    const [centre, end] = [y * columns + x, dy * columns + dx];
    const own = Math.abs(data[centre] - (data[centre - end] + data[centre + end]) / 2);
    const error = own > tolerance || own + below <= tolerance ? own + below : this.measure(x, y, dx, dy);
    errors[at] = error > tolerance ? SPLIT : error;
  }

  /** A diamond's true error, or any value over the tolerance. The sum of its levels' errors is only a bound. */
  private measure(x: number, y: number, dx: number, dy: number): number {
    const { columns, rows, data } = this.grid;
    const half = dx || dy;
    const centre = y * columns + x;
    const [first, last] = [data[centre - dy * columns - dx], data[centre + dy * columns + dx]];
    const middle = (first + last) / 2;
    const riseTo = (across: number, down: number): number =>
      across < 0 || down < 0 || across >= columns || down >= rows ? 0 : data[down * columns + across] - middle;
    const [left, right] = [riseTo(x - dy, y + dx), riseTo(x + dy, y - dx)];
    const unit = 1 / (dx * dx + dy * dy);
    let worst = 0;
    for (let j = Math.max(-half, -y); j <= Math.min(half, rows - 1 - y) && worst <= this.tolerance; j++) {
      const reach = dx !== 0 && dy !== 0 ? half : half - Math.abs(j);
      for (let i = Math.max(-reach, -x); i <= Math.min(reach, columns - 1 - x); i++) {
        const along = (i * dx + j * dy) * unit;
        const aside = (j * dx - i * dy) * unit;
        const plane = middle + along * (last - middle) + (aside > 0 ? aside * left : -aside * right);
        worst = Math.max(worst, Math.abs(data[centre + j * columns + i] - plane));
      }
    }
    return worst;
  }

  private splits(ax: number, ay: number, bx: number, by: number): boolean {
    return (
      ((ax + bx) & 1) + ((ay + by) & 1) === 0 && this.errors[((ay + by) >> 1) * this.width + ((ax + bx) >> 1)] === SPLIT
    );
  }

  /** A chunk's two triangles: the ends of the long side, then the right angle. */
  private roots(column: number, row: number): [number, number, number, number, number, number][] {
    const [left, top] = [column * this.side, row * this.side];
    const [right, bottom] = [left + this.side, top + this.side];
    return (column + row) % 2 === 0
      ? [
          [left, top, right, bottom, right, top],
          [right, bottom, left, top, left, bottom],
        ]
      : [
          [right, top, left, bottom, right, bottom],
          [left, bottom, right, top, left, top],
        ];
  }

  /** From the north-west, row by row. */
  chunks(): MeshChunk[] {
    const { side } = this;
    const { columns, rows } = this.grid;
    const numbers = new Int32Array((side + 1) * (side + 1));
    const [samples, indices] = [new Uint32Array(numbers.length), new Uint32Array(6 * side * side)];
    let [left, top, vertices, corners] = [0, 0, 0, 0];
    const addCorner = (x: number, y: number): void => {
      const at = (y - top) * (side + 1) + x - left;
      if (numbers[at] === 0) {
        samples[vertices] = y * columns + x;
        numbers[at] = ++vertices;
      }
      indices[corners++] = numbers[at] - 1;
    };
    const visit = (ax: number, ay: number, bx: number, by: number, cx: number, cy: number): void => {
      if (this.splits(ax, ay, bx, by)) {
        visit(cx, cy, ax, ay, (ax + bx) >> 1, (ay + by) >> 1);
        visit(bx, by, cx, cy, (ax + bx) >> 1, (ay + by) >> 1);
      } else if (Math.max(ax, bx, cx) < columns && Math.max(ay, by, cy) < rows) {
        addCorner(ax, ay);
        addCorner(bx, by);
        addCorner(cx, cy);
      }
    };
    const chunks: MeshChunk[] = [];
    for (top = 0; top < rows - 1; top += side) {
      for (left = 0; left < columns - 1; left += side) {
        const [column, row] = [left / side, top / side];
        numbers.fill(0);
        [vertices, corners] = [0, 0];
        for (const root of this.roots(column, row)) visit(...root);
        chunks.push({ column, row, samples: samples.slice(0, vertices), indices: indices.slice(0, corners) });
      }
    }
    return chunks;
  }

  /** The mesh's height at a column and row, which may be fractions. */
  heightAt(column: number, row: number): number {
    const { columns, rows, data } = this.grid;
    const [x, y] = [clamp(column, 0, columns - 1 - 1e-9), clamp(row, 0, rows - 1 - 1e-9)];
    let [ax, ay, bx, by, cx, cy] = this.roots(Math.floor(x / this.side), Math.floor(y / this.side))[0];
    if ((bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0)
      [ax, ay, bx, by, cx, cy] = [bx, by, ax, ay, ax + bx - cx, ay + by - cy];
    while (this.splits(ax, ay, bx, by)) {
      const mx = (ax + bx) >> 1;
      const my = (ay + by) >> 1;
      if ((x - mx) * (ax - mx) + (y - my) * (ay - my) > 0) {
        bx = ax;
        by = ay;
        ax = cx;
        ay = cy;
      } else {
        ax = bx;
        ay = by;
        bx = cx;
        by = cy;
      }
      cx = mx;
      cy = my;
    }
    const squared = (ax - cx) * (ax - cx) + (ay - cy) * (ay - cy);
    const corner = data[cy * columns + cx];
    const towards = (px: number, py: number): number =>
      (((x - cx) * (px - cx) + (y - cy) * (py - cy)) / squared) * (data[py * columns + px] - corner);
    return corner + towards(ax, ay) + towards(bx, by);
  }
}
