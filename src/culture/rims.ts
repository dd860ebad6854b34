// Rims are circles that many edges lie on and face the middle of. Colonies and scratches support no large circle.
import { createGrid, type Grid, quantile } from '../core/grid.js';
import { atan2, cos, hypot, sin, TAU } from '../core/maths.js';
import { blur } from '../core/resample.js';
import { LeastSquares, weighted } from './least-squares.js';

export interface Circle {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

export interface Rim extends Circle {
  /** How far it departs from a circle, as in a photo taken at a slant. */
  readonly oval: number;
  /** The share of it that is in view, and the share of that which edges follow. */
  readonly visible: number;
  readonly support: number;
}

/** A place where brightness changes fastest, and the unit direction of the change. */
export interface Edge {
  readonly x: number;
  readonly y: number;
  readonly east: number;
  readonly south: number;
}

/** The radii to look for, in samples, and how many centres to try. */
export interface Search {
  readonly least: number;
  readonly most: number;
  readonly centres: number;
}

const FAINTEST_EDGE = 0.005;
const SECTORS = 90;
const RADII_PER_CENTRE = 5;

export function edgesOf(grey: Grid): Edge[] {
  const { columns, rows, data } = blur(grey, 0.9);
  const [easts, souths, strengths] = [0, 1, 2].map(() => new Float32Array(data.length));
  for (let i = columns; i < data.length - columns; i++) {
    easts[i] = data[i + 1] - data[i - 1];
    souths[i] = data[i + columns] - data[i - columns];
    strengths[i] = Math.sqrt(easts[i] * easts[i] + souths[i] * souths[i]);
  }
  const least = Math.max(
    FAINTEST_EDGE,
    1.5 *
      quantile(
        strengths.filter((_, i) => i % 17 === 0),
        0.4,
      ),
  );
  const edges: Edge[] = [];
  for (let row = 2; row < rows - 2; row++) {
    for (let column = 2, i = row * columns + 2; column < columns - 2; column++, i++) {
      const strength = strengths[i];
      if (strength < least) continue;
      const across = Math.abs(easts[i]) > Math.abs(souths[i]);
      const [before, after] = across
        ? [strengths[i - 1], strengths[i + 1]]
        : [strengths[i - columns], strengths[i + columns]];
      if (strength <= before || strength < after) continue;
      const shift = (after - before) / (2 * (2 * strength - before - after));
      const [x, y] = across ? [column + shift, row] : [column, row + shift];
      edges.push({ x, y, east: easts[i] / strength, south: souths[i] / strength });
    }
  }
  return edges;
}

/** The places that most edges face, from within these distances. */
function likelyCentres(edges: readonly Edge[], { columns, rows }: Grid, { least, most, centres }: Search): number[][] {
  const votes = createGrid(columns, rows);
  for (const { x, y, east, south } of edges) {
    for (let side = -1; side <= 1; side += 2) {
      for (let away = side * least; Math.abs(away) <= most; away += side * 1.5) {
        const column = x + away * east + 0.5;
        const row = y + away * south + 0.5;
        if (column < 0 || row < 0 || column >= columns || row >= rows) break;
        votes.data[(row | 0) * columns + (column | 0)]++;
      }
    }
  }
  const { data } = blur(votes, 2);
  const around = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
  const peaks: number[] = [];
  for (let i = columns + 1; i < data.length - columns - 1; i++)
    if (data[i] > data[i - 1] && around.every((step) => data[i] >= data[i + step])) peaks.push(i);
  return peaks
    .sort((a, b) => data[b] - data[a])
    .slice(0, centres)
    .map((i) => [i % columns, Math.floor(i / columns)]);
}

/** Whether an edge faces a point, to within the angle whose cosine is given. */
function faces(edge: Edge, x: number, y: number, cosine: number): boolean {
  const dx = edge.x - x;
  const dy = edge.y - y;
  const along = dx * edge.east + dy * edge.south;
  return along * along > cosine * cosine * (dx * dx + dy * dy);
}

function isWithin(edge: Edge, x: number, y: number, least: number, most: number): boolean {
  const square = (edge.x - x) * (edge.x - x) + (edge.y - y) * (edge.y - y);
  return square > least * least && square < most * most;
}

function likelyRadii(edges: readonly Edge[], x: number, y: number, least: number, most: number): number[] {
  const counts = new Float32Array(Math.ceil(most) + 3);
  for (const edge of edges) counts[Math.round(hypot(edge.x - x, edge.y - y))]++;
  const scores = counts.map((count, radius) =>
    radius < least ? 0 : (counts[radius - 1] + count + counts[radius + 1]) / radius || 0,
  );
  return [...scores.keys()]
    .filter(
      (radius) => scores[radius] > 0.3 && scores[radius] > scores[radius - 1] && scores[radius] >= scores[radius + 1],
    )
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, RADII_PER_CENTRE);
}

function sectorsInView({ x, y, radius }: Circle, { columns, rows }: Grid): number[] {
  return Array.from({ length: SECTORS }, (_, sector) => sector).filter((sector) => {
    const angle = ((sector + 0.5) / SECTORS - 0.5) * TAU;
    const [column, row] = [x + radius * cos(angle), y + radius * sin(angle)];
    return column > 1.5 && row > 1.5 && column < columns - 2.5 && row < rows - 2.5;
  });
}

/** Draws a guess on to the edges near it, in ever narrower bands. `bands` are multiples of the final one. */
export function fitRim(
  all: readonly Edge[],
  grey: Grid,
  guess: Circle,
  bands: readonly number[],
  mayBeOval: boolean,
): Rim {
  const band = Math.max(0.6, 0.006 * guess.radius);
  let { x, y } = guess;
  let shape = [guess.radius, 0, 0, 0, 0];
  const reach = 2 * band * Math.max(1, ...bands);
  const edges = all.filter((edge) => isWithin(edge, x, y, guess.radius - reach, guess.radius + reach));
  const each = (width: number, cosine: number, use: (terms: number[], distance: number) => void): void => {
    for (const edge of edges) {
      const distance = hypot(edge.x - x, edge.y - y);
      const east = (edge.x - x) / distance;
      const south = (edge.y - y) / distance;
      const terms = [1, east, south, east * east - south * south, 2 * east * south];
      if (Math.abs(distance - weighted(shape, terms)) < width && faces(edge, x, y, cosine)) use(terms, distance);
    }
  };
  for (const multiple of bands) {
    const fit = new LeastSquares(mayBeOval ? 5 : 3);
    each(multiple * band, 0.96, (terms, distance) => fit.add(terms, distance));
    const [radius, east, south, wide = 0, slanted = 0] = fit.solve();
    [x, y, shape] = [x + east, y + south, [radius, 0, 0, wide, slanted]];
  }
  const met = new Set<number>();
  each(band, 0.985, ([, east, south]) => met.add(Math.floor((atan2(south, east) / TAU + 0.5) * SECTORS)));
  const circle = { x, y, radius: shape[0] };
  const inView = sectorsInView(circle, grey);
  const support = inView.filter((sector) => met.has(sector)).length / Math.max(1, inView.length);
  return { ...circle, oval: hypot(shape[3], shape[4]), visible: inView.length / SECTORS, support };
}

/** Every circle that might be a rim; the same one may come more than once. */
export function rimsIn(grey: Grid, edges: readonly Edge[], search: Search): Rim[] {
  const shorter = Math.min(grey.columns, grey.rows);
  const { least, most } = search;
  const found: Rim[] = [];
  for (const [rank, [x, y]] of likelyCentres(edges, grey, search).entries()) {
    // No other dish lies within a clear one.
    const clear = found.filter(({ visible, support }) => visible * support > 0.9);
    if (
      clear.some((rim) => hypot(rim.x - x, rim.y - y) > 0.15 * rim.radius && hypot(rim.x - x, rim.y - y) < rim.radius)
    )
      continue;
    const facing = edges.filter((edge) => isWithin(edge, x, y, 0, most + 8) && faces(edge, x, y, 0.96));
    for (const radius of likelyRadii(facing, x, y, least, most)) {
      const large = radius > 0.3 * shorter;
      const first = fitRim(facing, grey, { x, y, radius }, large ? [5, 3, 2, 1] : [3, 2, 1], false);
      // An arc says little of its centre, so the first guess may have been far out.
      let round = first;
      for (let again = 0; again < 3 && round.support > 0.3 && round.support < 0.9; again++) {
        const next = fitRim(edges, grey, round, [5, 3, 2, 1.5, 1], false);
        if (next.support <= round.support) break;
        round = next;
      }
      const slanted = large && rank < 5 && round.support < 0.8 && round.visible > 0.7;
      found.push(round);
      // A thin rim has two edges, and a fit that starts between them follows neither all round.
      if (!large && round.support < 0.9) {
        const sides = [-1, 1].map((side) => fitRim(facing, grey, { x, y, radius: radius + side }, [2, 1.5, 1], false));
        found.push(...sides.filter(({ support }) => support > 0.9));
      }
      if (slanted) found.push(fitRim(facing, grey, { x, y, radius }, [12, 8, 5, 3, 2, 1.5, 1], true));
    }
  }
  return found;
}
