// The outlines and handles of a step or a source, found by the names of its keys.
import type { Size } from 'verdure';
import { clamp, distance, type JsonSchema, type Point, RADIANS_PER_DEGREE, splineThrough } from 'verdure/internal';
import { hasLine, isPoint } from '../../controls/placed.js';
import { branchesOf, limitsOfSchema, propertiesOf } from '../../controls/schema.js';
import { toGrain } from '../../controls/value-drag.js';

/** A dot that changes one key when it is dragged. */
export interface Handle {
  readonly label: string;
  readonly kind: 'move' | 'size' | 'turn' | 'point' | 'insert';
  readonly key: string;
  readonly at: Point;
  /** The key's value with the handle at another place. A pixel is worth `grain` metres. */
  valueAt(to: Point, grain: number): unknown;
  /** The key's value without this handle's point, if it can be spared. */
  readonly without?: unknown;
}

export interface Outline {
  readonly points: readonly Point[];
  readonly isFaint?: boolean;
}

export interface Figure {
  readonly outlines: readonly Outline[];
  readonly handles: readonly Handle[];
}

/** The values in use, by key. */
type Values = (key: string) => unknown;

const CIRCLE_POINTS = 64;
/** A line with more points than this has no room for handles between them. */
const MOST_WITH_INSERTS = 60;
/** Beyond the edge, as a share of the item's size. */
const TURNING_ARM = 0.3;

/** So far east and north of `from`, in a frame that is turned clockwise. */
function turned([x, y]: Point, degrees: number, [east, north]: Point): Point {
  const [sin, cos] = [Math.sin(degrees * RADIANS_PER_DEGREE), Math.cos(degrees * RADIANS_PER_DEGREE)];
  return [x + east * cos + north * sin, y - east * sin + north * cos];
}

function circle(centre: Point, radius: number): Point[] {
  return Array.from({ length: CIRCLE_POINTS + 1 }, (_, i) => turned(centre, (360 * i) / CIRCLE_POINTS, [0, radius]));
}

function within(schema: JsonSchema, value: number, grain: number): number {
  const number = branchesOf(schema).map((branch) => (branch.prefixItems?.[0] ?? branch) as JsonSchema)[0];
  const { least, greatest, isWhole } = limitsOfSchema(number);
  return clamp(toGrain(value, isWhole ? Math.max(1, grain) : grain), least, greatest);
}

function placeAt([x, y]: Point, grain: number): Point {
  return [toGrain(x, grain), toGrain(y, grain)];
}

function middleOf(points: readonly Point[]): Point {
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length) as [number, number];
}

/** The line so far to its left. */
function beside(line: readonly Point[], offset: number): Point[] {
  return line.map(([x, y], i) => {
    const [before, after] = [line[i - 1] ?? line[i], line[i + 1] ?? line[i]];
    const length = distance(before, after) || 1;
    return [x - (offset * (after[1] - before[1])) / length, y + (offset * (after[0] - before[0])) / length];
  });
}

class FigureMaker implements Figure {
  readonly outlines: Outline[] = [];
  readonly handles: Handle[] = [];

  constructor(
    private readonly keys: Readonly<Record<string, JsonSchema>>,
    private readonly values: Values,
  ) {}

  around(centre: Point): void {
    const rotation = this.number('rotation') ?? 0;
    const reach = Math.max(this.disc(centre, rotation), this.box(centre, rotation));
    if (this.number('rotation') !== undefined && reach > 0) this.turning(centre, rotation, reach);
  }

  line(points: readonly Point[]): void {
    const { minItems = 1, maxItems = Infinity } = this.keys.points;
    const isClosed = minItems >= 3 || this.values('closed') === true;
    const corners = isClosed ? [...points, points[0]] : points;
    const line = this.values('smooth') === true ? splineThrough(points, isClosed) : corners;
    this.outlines.push({ points: line });
    if (points.length === 1) this.disc(points[0], 0);
    else if (!isClosed) this.band(line);
    const stretches = points.length < Math.min(maxItems, MOST_WITH_INSERTS) ? corners.length - 1 : 0;
    for (let i = 0; i < stretches; i++) {
      const along = ((i + 0.5) * (line.length - 1)) / stretches;
      const at = middleOf([line[Math.floor(along)], line[Math.ceil(along)]]);
      const valueAt = (to: Point, grain: number): unknown => points.toSpliced(i + 1, 0, placeAt(to, grain));
      this.handles.push({ label: `Add a point after ${i + 1}`, kind: 'insert', key: 'points', at, valueAt });
    }
    if (points.length > 1)
      this.carrying(points, isClosed ? middleOf(points) : line[Math.round((line.length - 1) / 2)], isClosed);
    for (const [i, at] of points.entries()) {
      const valueAt = (to: Point, grain: number): unknown => points.with(i, placeAt(to, grain));
      const without = points.length > minItems ? points.toSpliced(i, 1) : undefined;
      this.handles.push({ label: `Point ${i + 1}`, kind: 'point', key: 'points', at, valueAt, without });
    }
  }

  private number(key: string): number | undefined {
    const value = key in this.keys ? this.values(key) : undefined;
    return typeof value === 'number' ? value : undefined;
  }

  private sizing(key: string, at: Point, lengthAt: (to: Point) => number): void {
    const valueAt = (to: Point, grain: number): number => within(this.keys[key], lengthAt(to), grain);
    this.handles.push({ label: key, kind: 'size', key, at, valueAt });
  }

  /** Gives its radius. */
  private disc(centre: Point, rotation: number): number {
    const [radius, falloff] = [this.number('radius'), this.number('falloff')];
    if (radius === undefined) return 0;
    this.outlines.push({ points: circle(centre, radius) });
    this.sizing('radius', turned(centre, rotation, [radius, 0]), (to) => distance(centre, to));
    if (falloff !== undefined && this.keys.falloff.unit === 'm') {
      this.outlines.push({ points: circle(centre, radius + falloff), isFaint: true });
      this.sizing(
        'falloff',
        turned(centre, rotation + 35, [radius + falloff, 0]),
        (to) => distance(centre, to) - radius,
      );
    }
    return radius;
  }

  /** Gives half its length from south to north. */
  private box(centre: Point, rotation: number): number {
    const size = 'size' in this.keys ? (this.values('size') as number | Point | undefined) : undefined;
    if (size === undefined) return 0;
    const [width, height = width] = [size].flat();
    const signs: Point[] = [
      [1, 1],
      [1, -1],
      [-1, -1],
      [-1, 1],
    ];
    const corners = signs.map(([east, north]) => turned(centre, rotation, [(east * width) / 2, (north * height) / 2]));
    const tidy = (length: number, grain: number): number => within(this.keys.size, length, grain);
    this.outlines.push({ points: [...corners, corners[0]] });
    for (const [i, at] of corners.entries()) {
      const valueAt = (to: Point, grain: number): unknown => {
        const scale = distance(centre, to) / distance(centre, at);
        const sides = [width, height].map((side) => tidy(scale * side, grain));
        return typeof size === 'number' ? sides[0] : sides;
      };
      this.handles.push({ label: `Corner ${i + 1}`, kind: 'size', key: 'size', at, valueAt });
    }
    if (!branchesOf(this.keys.size).some(({ type }) => type === 'array')) return height / 2;
    for (const [axis, label] of ['Width', 'Length'].entries()) {
      const at = turned(centre, rotation, axis === 0 ? [width / 2, 0] : [0, -height / 2]);
      const valueAt = ([x, y]: Point, grain: number): unknown => {
        const own = turned([0, 0], -rotation, [x - centre[0], y - centre[1]]);
        return [width, height].with(axis, tidy(2 * Math.abs(own[axis]), grain));
      };
      this.handles.push({ label, kind: 'size', key: 'size', at, valueAt });
    }
    return height / 2;
  }

  private turning(centre: Point, rotation: number, reach: number): void {
    const [foot, at] = [reach, reach * (1 + TURNING_ARM)].map((north) => turned(centre, rotation, [0, north]));
    const { least, greatest } = limitsOfSchema(this.keys.rotation);
    const valueAt = ([x, y]: Point): number => {
      const bearing = Math.round(Math.atan2(x - centre[0], y - centre[1]) / RADIANS_PER_DEGREE + 360) % 360;
      return clamp(bearing > greatest ? bearing - 360 : bearing, least, greatest);
    };
    this.outlines.push({ points: [foot, at], isFaint: true });
    this.handles.push({ label: 'rotation', kind: 'turn', key: 'rotation', at, valueAt });
  }

  private band(line: readonly Point[]): void {
    const [key, halves] = 'width' in this.keys ? (['width', 2] as const) : (['radius', 1] as const);
    const [own, falloff] = [this.number(key), this.keys.falloff?.unit === 'm' ? this.number('falloff') : undefined];
    if (own === undefined) return;
    const half = own / halves;
    const [start, side] = [line[0], beside(line, 1)[0]];
    const across = ([x, y]: Point): number =>
      Math.abs((x - start[0]) * (side[0] - start[0]) + (y - start[1]) * (side[1] - start[1]));
    const edges = (offset: number, isFaint: boolean): Outline[] =>
      [1, -1].map((sign) => ({ points: beside(line, sign * offset), isFaint }));
    this.outlines.push(...edges(half, true));
    this.sizing(key, beside(line, half)[0], (to) => halves * across(to));
    if (falloff !== undefined) this.sizing('falloff', beside(line, -half - falloff)[0], (to) => across(to) - half);
  }

  /** An open line's own middle has a point or a handle that adds one, so this one stands off it. */
  private carrying(points: readonly Point[], middle: Point, isClosed: boolean): void {
    const at = isClosed
      ? middle
      : turned(middle, 0, [0, -0.12 * Math.max(...points.map((point) => distance(point, points[0])))]);
    const valueAt = ([x, y]: Point, grain: number): unknown => {
      const [east, north] = placeAt([x - at[0], y - at[1]], grain);
      return points.map((point) => [point[0] + east, point[1] + north].map((own) => Number(own.toPrecision(12))));
    };
    if (!isClosed) this.outlines.push({ points: [middle, at], isFaint: true });
    this.handles.push({ label: 'place', kind: 'move', key: 'points', at, valueAt });
  }
}

/** Where an item lies. One with a size but no place is in the middle of the map. */
export function centreOf(schema: JsonSchema, values: Values, [east, north]: Size): Point | undefined {
  const [at, points] = [values('at'), hasLine(schema) && values('points')] as [Point?, Point[]?];
  if (points) return middleOf(points);
  if (!isPoint(propertiesOf(schema).at)) return undefined;
  return at ?? ((values('radius') ?? values('size')) === undefined ? undefined : [east / 2, north / 2]);
}

/** Later handles lie over earlier ones. */
export function figureOf(schema: JsonSchema, values: Values, size: Size): Figure {
  const figure = new FigureMaker(propertiesOf(schema), values);
  const points = hasLine(schema) ? (values('points') as Point[] | undefined) : undefined;
  const centre = centreOf(schema, values, size);
  if (points?.length) figure.line(points);
  else if (centre) {
    figure.around(centre);
    figure.handles.push({ label: 'place', kind: 'move', key: 'at', at: centre, valueAt: placeAt });
  }
  return figure;
}

/** From a source's own map to the world's, and back. */
export interface Frame {
  toWorld(point: Point): Point;
  fromWorld(point: Point): Point;
}

/** A step that lays a source shrinks the source's whole map to its own place, size and rotation. */
export function frameOf(values: Values, map: Size): Frame {
  const middle: Point = [map[0] / 2, map[1] / 2];
  const [at = middle, size = map, rotation = 0] = ['at', 'size', 'rotation'].map(values) as [
    Point?,
    (number | Size)?,
    number?,
  ];
  const scales = map.map((side, axis) => (typeof size === 'number' ? size / Math.max(...map) : size[axis] / side));
  return {
    toWorld: ([x, y]) => turned(at, rotation, [(x - middle[0]) * scales[0], (y - middle[1]) * scales[1]]),
    fromWorld([x, y]: Point): Point {
      const [east, north] = turned([0, 0], -rotation, [x - at[0], y - at[1]]);
      return [middle[0] + east / scales[0], middle[1] + north / scales[1]];
    },
  };
}

export function inFrame({ outlines, handles }: Figure, { toWorld, fromWorld }: Frame): Figure {
  return {
    outlines: outlines.map((outline) => ({ ...outline, points: outline.points.map(toWorld) })),
    handles: handles.map((own) => ({
      ...own,
      at: toWorld(own.at),
      valueAt: (to, grain) => own.valueAt(fromWorld(to), grain),
    })),
  };
}
