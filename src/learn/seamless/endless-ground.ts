import { createGrid, type Grid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { clamp, powerOfTwo } from '../../core/maths.js';
import type { Window } from '../../core/window.js';
import { applyTaps, cubic, cut, filterGrid, series, type Taps, tapsAt } from '../filters.js';
import type { SeamlessModel } from '../model.js';
import { BEND_LEVEL, bend, pushesOver } from './bends.js';
import { DetailNetwork } from './detail-network.js';
import { enlarge, FLOW_MARGIN, innerPart, networkInputs } from './features.js';
import { SILT_MARGIN, siltUp } from './hollows.js';
import { FINISH_FILTER, FINISH_REACH, type Landform, LEVELS, REACH } from './shape.js';
import type { CellRange } from './smooth-noise.js';
import { ValleyField } from './valley-field.js';

/** A landform that is laid over the earlier ones; `cover` gives its opacity at a place in the world. */
export interface LandformRegion {
  readonly landform: number;
  /** Of its valleys, if they are not the layout's own. */
  readonly seed?: number;
  cover(x: number, y: number): number;
}

export interface LandformLayout {
  readonly seed: number;
  readonly landform: number;
  readonly overlays: readonly LandformRegion[];
  /** World metres between the finest trained level's samples. */
  readonly cell: number;
  /** The place on the endless ground, in world metres, that lies at the world's origin. */
  readonly origin: readonly [number, number];
  /** The strength of the doublings beyond the finest trained level. */
  readonly fineDetail: number;
  /** Whether windows coarser than the valley network get a stretched one, as the true one would take too long. */
  readonly vast?: boolean;
}

/** Coarse cells lost on each side in a doubling. */
const MARGIN = REACH + FLOW_MARGIN;
const FINEST = -4;
const FINEST_SILTED = 1;
/** At this level a sample spans half a tile of the valley network, so any world is treated as vast. */
const ALWAYS_STRETCHED = LEVELS + 6;
/** A level serves spacings down to this share of its own. */
const COARSEST_USE = 0.8;
/** Coarse cells that the network takes at a time, which bounds its memory. */
const BAND_CELLS = 1 << 17;
const POSITION_STEPS = 65536;

/** The ground of a seamless model, in the model's own metres. Any window costs time in proportion to its samples. */
export class EndlessGround {
  private readonly network: DetailNetwork;
  private readonly landforms: Landform[];
  private readonly fields: ValleyField[];

  constructor(
    private readonly model: SeamlessModel,
    private readonly layout: LandformLayout,
  ) {
    const indices = [layout.landform, ...layout.overlays.map(({ landform }) => landform)];
    this.network = new DetailNetwork(model, indices);
    this.landforms = indices.map((index) => model.landforms[index]);
    this.fields = this.landforms.map(
      ({ valleys }, k) => new ValleyField(layout.overlays[k - 1]?.seed ?? layout.seed, valleys),
    );
  }

  sample(window: Window): Float32Array {
    const { cell, origin } = this.layout;
    let level = this.layout.fineDetail > 0 ? FINEST : 0;
    while (cell * powerOfTwo(level + 1) * COARSEST_USE <= window.spacing) level++;
    if (!this.layout.vast && level < ALWAYS_STRETCHED) level = Math.min(level, LEVELS);
    const axis = (count: number, metresAt: (index: number) => number): [number, number, Taps] => {
      // Rounded positions stay exact when the area's corner is subtracted, so windows agree to the bit.
      const positions = series(count).map(
        (i) => Math.round(((metresAt(i) / cell + 0.5) / powerOfTwo(level) - 0.5) * POSITION_STEPS) / POSITION_STEPS,
      );
      const first = Math.floor(positions[0]) - 1;
      const length = Math.floor(positions[count - 1]) + 3 - first;
      return [
        first,
        length,
        tapsAt(
          positions.map((at) => at - first),
          length,
          2,
          cubic,
        ),
      ];
    };
    const [left, columns, across] = axis(window.columns, (i) => origin[0] + (window.west + i) * window.spacing);
    const [top, rows, down] = axis(window.rows, (i) => -(origin[1] + (window.north - i) * window.spacing));
    return applyTaps(this.ground(level, { left, top, columns, rows }), across, down).data;
  }

  /** Each cell's mix of the landforms; undefined where there is only one. */
  private shares(level: number, area: CellRange): Float32Array | undefined {
    const { left, top, columns, rows } = area;
    const { overlays, cell, origin } = this.layout;
    if (overlays.length === 0) return undefined;
    const count = overlays.length + 1;
    const shares = new Float32Array(columns * rows * count);
    const span = powerOfTwo(level);
    // Ground that is still to be bent takes the mix of the place where it will lie.
    const [east, south] = level > BEND_LEVEL && level <= LEVELS ? pushesOver(level, area) : [];
    for (let row = 0, at = 0, i = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, at += count, i++) {
        const x = ((left + column + 0.5 - (east?.[i] ?? 0)) * span - 0.5) * cell - origin[0];
        const y = -((top + row + 0.5 - (south?.[i] ?? 0)) * span - 0.5) * cell - origin[1];
        let bare = 1;
        for (let k = count - 1; k > 0; k--) {
          const share = bare * clamp(overlays[k - 1].cover(x, y), 0, 1);
          shares[at + k] = share;
          bare -= share;
        }
        shares[at] = bare;
      }
    }
    return shares;
  }

  private mixed(shares: Float32Array | undefined, pick: (landform: Landform) => number): Float32Array {
    const values = this.landforms.map(pick);
    if (!shares) return Float32Array.from(values);
    const result = new Float32Array(shares.length / values.length);
    for (let i = 0; i < result.length; i++) {
      let sum = 0;
      for (let k = 0; k < values.length; k++) sum += shares[i * values.length + k] * values[k];
      result[i] = sum;
    }
    return result;
  }

  private valleys(level: number, area: CellRange): Grid {
    const shares = this.shares(level, area);
    const grid = createGrid(area.columns, area.rows);
    for (const [k, field] of this.fields.entries()) {
      const { data } = field.read(area.left, area.top, area.columns, area.rows);
      for (let i = 0; i < data.length; i++) grid.data[i] += (shares?.[i * this.fields.length + k] ?? 1) * data[i];
    }
    return grid;
  }

  private ground(level: number, area: CellRange): Grid {
    if (level < BEND_LEVEL || level > LEVELS) return this.heights(level, area);
    return bend(level, area, (straight) => this.heights(level, straight));
  }

  /** From `BEND_LEVEL` up, these are the heights before the bending. */
  private heights(level: number, area: CellRange): Grid {
    if (level >= LEVELS) return this.valleys(level, area);
    if (level < FINEST_SILTED) return this.refined(level, area);
    const { left, top, columns, rows } = area;
    const [margin, margins] = [SILT_MARGIN, 2 * SILT_MARGIN];
    const wider = { left: left - margin, top: top - margin, columns: columns + margins, rows: rows + margins };
    return siltUp(
      this.refined(level, wider),
      this.mixed(this.shares(level, wider), ({ rise }) => rise[level]),
    );
  }

  private refined(level: number, area: CellRange): Grid {
    // The kernels work on pairs of cells, which must be the same pairs in every window.
    const span = (first: number, length: number): [number, number] => {
      const start = 2 * Math.floor((first - FINISH_REACH) / 4);
      return [start - MARGIN, 2 * Math.ceil((first + length + FINISH_REACH) / 4) - start + 2 * MARGIN];
    };
    const [[left, columns], [top, rows]] = [span(area.left, area.columns), span(area.top, area.rows)];
    const above = { left, top, columns, rows };
    const coarse = level < BEND_LEVEL ? this.ground(level + 1, above) : this.heights(level + 1, above);

    const fine = createGrid(2 * (columns - 2 * MARGIN), 2 * (rows - 2 * MARGIN));
    const bandRows = 2 * Math.max(16, Math.floor(BAND_CELLS / columns / 2));
    for (let row = 0; row < rows - 2 * MARGIN; row += bandRows) {
      const band = cut(coarse, 0, row, columns, Math.min(bandRows + 2 * MARGIN, rows - row));
      fine.data.set(this.double(level, band, left, top + row), 2 * row * fine.columns);
    }
    const corner = (wanted: number, first: number): number => wanted - FINISH_REACH - 2 * (first + MARGIN);
    const margins = 2 * FINISH_REACH;
    return filterGrid(
      cut(fine, corner(area.left, left), corner(area.top, top), area.columns + margins, area.rows + margins),
      FINISH_FILTER,
    );
  }

  private double(level: number, coarse: Grid, left: number, top: number): Float32Array {
    const { columns, rows } = coarse;
    const { weights, landforms } = this.model;
    const shares = this.shares(level + 1, { left, top, columns, rows });
    // Levels finer than the data repeat the finest doubling on a smaller scale.
    const trained = Math.max(0, level);
    const shrink = powerOfTwo(level - trained);
    const strength = level < 0 ? this.layout.fineDetail : 1;
    const scales = {
      rise: this.mixed(shares, ({ rise }) => rise[trained + 1] * shrink),
      meanHeight: this.mixed(shares, ({ meanHeight }) => meanHeight),
      deviation: this.mixed(shares, ({ deviation }) => deviation),
    };
    // Only the valleys depend on the seed, so one seed's ground can morph into another's.
    const noise = { seed: hash(0, level), left, top };
    const smooth = enlarge(coarse);
    const { features, gullies } = networkInputs(coarse, smooth, scales, noise, FLOW_MARGIN + 1);
    const detail = this.network.run(trained, features, coarse, FLOW_MARGIN + 1, shares);
    const amounts = this.mixed(shares, (landform) => landform.detail[trained] * shrink * strength);
    const depths = this.mixed(
      shares,
      (landform) => weights.depth[trained * landforms.length + landforms.indexOf(landform)],
    );
    const { data, ...fine } = innerPart(smooth, MARGIN);
    for (let row = 0, i = 0; row < fine.rows; row++) {
      const start = ((row >> 1) + MARGIN) * columns + MARGIN;
      for (let column = 0; column < fine.columns; column++, i++) {
        const at = shares ? start + (column >> 1) : 0;
        data[i] += (detail[i] - depths[at] * gullies.data[i]) * amounts[at];
      }
    }
    return data;
  }
}
