// Counts and measures colonies. Each keeps its number from frame to frame, so those that grow together stay two.
import type { Grid } from '../core/grid.js';
import { hypot } from '../core/maths.js';
import { type Component, labelPatches, patchesOf, spreadLabels } from './patches.js';

export interface Colony extends Component {
  readonly id: number;
}

/** Cover from here up counts as a colony. */
const GROWN = 0.3;
/** Fewer samples than this are a speck. */
const LEAST_AREA = 9;
/** Two round colonies that touch are told apart if the neck between them is narrower than this share of the smaller. */
const NECK = 0.85;
/** A patch with more area than this many times its widest circles is a branching growth, not a cluster of round ones. */
const MOST_SPRAWL = 1.8;

/** Each sample's distance from bare ground. */
function depthsOf(grown: Uint8Array, columns: number): Float32Array {
  const depths = new Float32Array(grown.length);
  const last = grown.length - columns - 2;
  for (let i = columns + 1; i <= last; i++) {
    if (!grown[i] || i % columns === 0 || i % columns === columns - 1) continue;
    depths[i] = Math.min(
      Math.min(depths[i - 1], depths[i - columns]) + 1,
      Math.min(depths[i - columns - 1], depths[i - columns + 1]) + 1.4,
    );
  }
  for (let i = last; i > columns; i--) {
    if (!grown[i]) continue;
    depths[i] = Math.min(
      depths[i],
      Math.min(depths[i + 1], depths[i + columns]) + 1,
      Math.min(depths[i + columns - 1], depths[i + columns + 1]) + 1.4,
    );
  }
  return depths;
}

/** The middles of the round colonies in a patch, from its deepest samples. */
function middlesAmong(peaks: number[], depths: Float32Array, columns: number, area: number): number[] {
  const middles: number[] = [];
  const joined = (from: number, to: number): boolean => {
    const [x, y] = [from % columns, Math.floor(from / columns)];
    const [dx, dy] = [(to % columns) - x, Math.floor(to / columns) - y];
    const length = hypot(dx, dy);
    if (length > depths[from] + depths[to] + 2) return false;
    for (let step = 1; step < length; step++) {
      const at = Math.round(y + (dy * step) / length) * columns + Math.round(x + (dx * step) / length);
      if (depths[at] < NECK * depths[from]) return false;
    }
    return true;
  };
  const seen: number[] = [];
  for (const peak of peaks.sort((a, b) => depths[b] - depths[a]).slice(0, 2000)) {
    if (middles.length > 0 && depths[peak] < Math.max(2, 0.35 * depths[middles[0]])) break;
    if (!seen.some((other) => joined(peak, other))) middles.push(peak);
    seen.push(peak);
  }
  const circles = middles.reduce((sum, at) => sum + Math.PI * depths[at] * depths[at], 0);
  return area > MOST_SPRAWL * circles ? middles.slice(0, 1) : middles;
}

export class ColonyCounter {
  private lastId: number = 0;
  /** The colony that last held each sample. */
  private owners: Int32Array = new Int32Array(0);

  /** The colonies in the next frame's cover. */
  count({ columns, rows, data }: Grid): Colony[] {
    const grown = new Uint8Array(data.length);
    for (let i = 0; i < data.length; i++) grown[i] = Number(data[i] >= GROWN);
    const { labels: patchAt, patches } = labelPatches(grown, { columns, rows });
    const owners = new Int32Array(data.length);
    const [queue, owned]: [number[], Set<number>] = [[], new Set()];
    for (let i = 0; i < this.owners.length; i++) {
      if (!grown[i] || this.owners[i] === 0 || patches[patchAt[i] - 1].area < LEAST_AREA) continue;
      owners[i] = this.owners[i];
      queue.push(i);
      owned.add(patchAt[i]);
    }
    const depths = depthsOf(grown, columns);
    const peaks = new Map<number, number[]>();
    const around = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
    for (let i = 0; i < data.length; i++) {
      const label = patchAt[i];
      if (depths[i] === 0 || owned.has(label) || around.some((step) => depths[i + step] > depths[i])) continue;
      if (patches[label - 1].area < LEAST_AREA) continue;
      if (!peaks.has(label)) peaks.set(label, []);
      peaks.get(label)?.push(i);
    }
    for (const [label, places] of peaks) {
      for (const middle of middlesAmong(places, depths, columns, patches[label - 1].area)) {
        owners[middle] = ++this.lastId;
        queue.push(middle);
      }
    }
    spreadLabels(owners, columns, queue, (sample) => grown[sample] === 1);
    const colonies = patchesOf(owners, columns, this.lastId).map((patch, index) => ({ ...patch, id: index + 1 }));
    // A colony that fades for a frame has its old number when it shows again.
    for (let i = 0; i < this.owners.length; i++) owners[i] ||= this.owners[i];
    this.owners = owners;
    return colonies.filter(({ area }) => area >= LEAST_AREA);
  }
}
