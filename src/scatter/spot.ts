import type { Grid } from '../core/grid.js';
import { hypot } from '../core/maths.js';
import { nearestRoad } from '../level/roads/nearest.js';
import { type HabitatLayers, type HabitatTile, type HabitatTiles, TILE_SHAPE } from './habitat.js';
import { EXACT_REACH } from './river-index.js';

const { TILE, BORDER, STRIDE } = TILE_SHAPE;

/** A place on the ground. It is moved rather than made anew, and works out only what it is asked. */
export class Spot {
  x: number = 0;
  y: number = 0;
  /** Set by `moveTo`. */
  tile!: HabitatTile;
  readonly land: HabitatLayers;
  private tileColumn: number = 0;
  private tileRow: number = 0;
  private level: number = -1;
  private readonly perMetre: number;
  private readonly perWidth: number;
  private readonly perHeight: number;
  /** The cell's south-west sample, and how far east and north of it the spot lies, in cells. */
  private corner: number = 0;
  private east: number = 0;
  private north: number = 0;
  /** These are NaN until they are asked for. */
  private bank: number = Number.NaN;
  private celsius: number = Number.NaN;
  private rise: number = Number.NaN;
  private freeboard: number = Number.NaN;

  constructor(readonly habitat: HabitatTiles) {
    this.land = habitat.land;
    this.perWidth = 1 / habitat.land.size[0];
    this.perHeight = 1 / habitat.land.size[1];
    this.perMetre = 1 / habitat.land.spacing;
  }

  moveTo(x: number, y: number): void {
    this.x = x;
    this.y = y;
    this.bank = Number.NaN;
    this.celsius = Number.NaN;
    this.rise = Number.NaN;
    this.freeboard = Number.NaN;
    this.locate(0);
    const level = this.tile.finer === null ? 0 : this.tile.finer(x, y);
    if (level > 0) this.locate(level);
  }

  /** The biome at one of the cell's corners. Two draws from 0 to 1 choose it, so that borders do not show the cells. */
  biome(first: number, second: number): number {
    return this.tile.biomes[this.corner + (first < this.east ? 1 : 0) - (second < this.north ? STRIDE : 0)];
  }

  /** From 0 to 1. */
  cover(index: number): number {
    const values = this.tile.covers[index];
    const { corner, east } = this;
    const lower = values[corner] + (values[corner + 1] - values[corner]) * east;
    const upper = values[corner - STRIDE] + (values[corner - STRIDE + 1] - values[corner - STRIDE]) * east;
    return (lower + (upper - lower) * this.north) / 255;
  }

  height(): number {
    const { heights } = this.tile;
    const { corner, east } = this;
    const lower = heights[corner] + (heights[corner + 1] - heights[corner]) * east;
    const upper = heights[corner - STRIDE] + (heights[corner - STRIDE + 1] - heights[corner - STRIDE]) * east;
    return lower + (upper - lower) * this.north;
  }

  temperature(): number {
    const { warmth, lapse, seaLevel, placedWarmth } = this.land;
    if (!Number.isNaN(this.celsius)) return this.celsius;
    this.celsius = this.read(warmth) - lapse * Math.max(0, this.height() - seaLevel);
    const span = placedWarmth?.[this.biome(0.5, 0.5)];
    if (span) this.celsius = Math.min(Math.max(this.celsius, span[0]), span[1]);
    return this.celsius;
  }

  /** Whether it is clear of rivers by `margin`, and far enough above still water that no finer raster floods it. */
  isDry(margin: number): boolean {
    if (Number.isNaN(this.freeboard)) this.freeboard = this.aboveStillWater();
    return this.freeboard >= 0 && (margin < EXACT_REACH ? this.riverDistance() : this.freshWater()) >= margin;
  }

  soilType(): number {
    const { soilTypes, waters } = this.land;
    const { columns, rows } = waters.shores;
    return soilTypes[(rows - 1 - Math.round(this.y / waters.spacing)) * columns + Math.round(this.x / waters.spacing)];
  }

  mask(index: number): number {
    return this.tile.masks[index].at(this.x, this.y);
  }

  /** One of MEASURES. */
  measure(index: number): number {
    switch (index) {
      case 0:
        if (Number.isNaN(this.rise)) this.rise = this.slope();
        return this.rise;
      case 1:
        return this.height();
      case 2:
        return this.temperature();
      case 3:
        return this.read(this.land.rain);
      case 4:
        return this.read(this.land.wetness);
      case 5:
        return this.read(this.land.soilDepth);
      case 6:
        return Math.min(this.freshWater(), this.coast());
      case 7:
        return this.freshWater();
      case 8:
        return this.coast();
      case 9:
        return nearestRoad(this.land.arrangement?.roads ?? [], this.x, this.y).away;
      default:
        return (this.land.arrangement?.sites ?? []).reduce(
          (least, { x, y }) => Math.min(least, hypot(x - this.x, y - this.y)),
          Infinity,
        );
    }
  }

  private locate(level: number): void {
    const perMetre = this.perMetre * (1 << level);
    const across = this.x * perMetre;
    const up = this.y * perMetre;
    const column = across | 0;
    const row = up | 0;
    const tileColumn = (column / TILE) | 0;
    const tileRow = (row / TILE) | 0;
    if (tileColumn !== this.tileColumn || tileRow !== this.tileRow || level !== this.level) {
      this.tile = this.habitat.tile(level, tileColumn, tileRow);
      this.tileColumn = tileColumn;
      this.tileRow = tileRow;
      this.level = level;
    }
    this.corner = (TILE + BORDER - (row % TILE)) * STRIDE + BORDER + (column % TILE);
    this.east = across - column;
    this.north = up - row;
  }

  private aboveStillWater(): number {
    const { heights, levels } = this.tile;
    const a = this.corner;
    const b = a - STRIDE;
    if (this.tile.isHighAndDry) return 0;
    const level = Math.max(levels[a], levels[a + 1], levels[b], levels[b + 1]);
    const lowest = Math.min(heights[a], heights[a + 1], heights[b], heights[b + 1]);
    const relief = Math.max(heights[a], heights[a + 1], heights[b], heights[b + 1]) - lowest;
    // Finer samples curve between the corners, and may dip below the lowest.
    return lowest - 0.1 - 0.15 * relief - level;
  }

  private slope(): number {
    const { heights } = this.tile;
    const a = this.corner;
    const b = a - STRIDE;
    const twist = heights[b + 1] - heights[b] - heights[a + 1] + heights[a];
    const eastward = heights[a + 1] - heights[a] + twist * this.north;
    const northward = heights[b] - heights[a] + twist * this.east;
    return Math.sqrt(eastward * eastward + northward * northward) * this.perMetre * (1 << this.level);
  }

  private riverDistance(): number {
    if (Number.isNaN(this.bank)) this.bank = this.tile.rivers.distance(this.x, this.y);
    return this.bank;
  }

  private freshWater(): number {
    const exact = this.riverDistance();
    return Math.max(0, exact < EXACT_REACH ? exact : this.read(this.land.freshDistance));
  }

  private coast(): number {
    return Math.max(0, this.read(this.land.coastDistance));
  }

  private read(grid: Grid): number {
    const { columns, rows, data } = grid;
    // A spot lies short of the east and north edges, so its cell is whole.
    const across = this.x * this.perWidth * (columns - 1);
    const up = this.y * this.perHeight * (rows - 1);
    const east = across - (across | 0);
    const a = (rows - 1 - (up | 0)) * columns + (across | 0);
    const lower = data[a] + (data[a + 1] - data[a]) * east;
    const upper = data[a - columns] + (data[a - columns + 1] - data[a - columns]) * east;
    return lower + (upper - lower) * (up - (up | 0));
  }
}
