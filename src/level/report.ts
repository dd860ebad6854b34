import { forSamplesNear, sampleAt, sizeOf, type Window } from '../core/window.js';
import type { Infrastructure } from './infrastructure.js';
import { entranceOf, gentleIn, type Mobility, passableIn, withRoomFor } from './passable.js';
import { regionsOf } from './regions.js';
import type { FinishedGround } from './survey.js';

/** Buildable ground within this many radii of a site counts as its own. */
export const USUAL_REACH_RADII: number = 4;

/** How a world plays. Shares are of the whole map; lengths are in metres and areas in square metres. */
export interface PlayReport {
  /** Of the samples that it was measured on. */
  readonly spacing: number;
  readonly walkable: number;
  readonly buildable: number;
  /** Whether every site reaches every other, by ways as wide as `connect` asks. */
  readonly joined: boolean;
  /** The buildable ground within each site's reach that a unit can walk to. */
  readonly sites: readonly { readonly name: string; readonly buildableArea: number }[];
  /** The shortest walk between each two sites, on the map; null where there is none. */
  readonly paths: readonly { readonly from: string; readonly to: string; readonly length: number | null }[];
}

/** Sides, corners and knight's moves in fifths of a sample, which measure a walk within 2%. */
const [SIDE, CORNER, KNIGHT] = [5, 7, 11];
const BORDER = 2;

/** The walk from one sample to each of `goals`, in samples, by Dial's buckets. `open` has a closed border. */
function walksFrom(open: Uint8Array, columns: number, start: number, goals: readonly number[]): number[] {
  const lengths = new Int32Array(open.length).fill(0x7fffffff);
  const buckets = Array.from({ length: KNIGHT + 1 }, (): number[] => []);
  const sides = [1, columns, -1, -columns, 1];
  let waiting = 0;
  const reach = (cell: number, length: number): void => {
    if (!open[cell] || length >= lengths[cell]) return;
    lengths[cell] = length;
    buckets[length % buckets.length].push(cell);
    waiting++;
  };
  reach(start, 0);
  for (let length = 0; waiting > 0 && goals.some((goal) => lengths[goal] > length); length++) {
    const bucket = buckets[length % buckets.length];
    for (const cell of bucket) {
      if (lengths[cell] !== length) continue;
      for (let side = 0; side < 4; side++) {
        const [ahead, aside] = [sides[side], sides[side + 1]];
        reach(cell + ahead, length + SIDE);
        if (!open[cell + ahead] || !open[cell + aside] || !open[cell + ahead + aside]) continue;
        reach(cell + ahead + aside, length + CORNER);
        reach(cell + 2 * ahead + aside, length + KNIGHT);
        reach(cell + ahead + 2 * aside, length + KNIGHT);
      }
    }
    waiting -= bucket.length;
    bucket.length = 0;
  }
  return goals.map((goal) => lengths[goal] / SIDE);
}

function withBorder({ columns, rows }: Window, values: Uint8Array): Uint8Array {
  const pitch = columns + 2 * BORDER;
  const wider = new Uint8Array(pitch * (rows + 2 * BORDER));
  for (let row = 0; row < rows; row++)
    wider.set(values.subarray(row * columns, (row + 1) * columns), (row + BORDER) * pitch + BORDER);
  return wider;
}

export function reportOn(
  survey: FinishedGround,
  infrastructure: Infrastructure | null,
  mobility: Mobility,
  reach: number | undefined,
): PlayReport {
  const { window } = survey;
  const { spacing, columns } = window;
  const pads = infrastructure?.sites ?? [];
  const passable = passableIn(survey, infrastructure, mobility);
  const buildable = gentleIn(survey, mobility.buildSlope, 0);
  const shareOf = (mask: Uint8Array): number => mask.reduce((sum, value) => sum + value, 0) / mask.length;
  const centres = pads.map(({ x, y }) => sampleAt(window, [x, y]));
  const regions = regionsOf(window, passable, centres);
  const sites = pads.map(({ name, x, y, radius }, index) => {
    let count = 0;
    forSamplesNear(window, [x, y], [x, y], reach ?? USUAL_REACH_RADII * radius, (sample) => {
      if (buildable[sample] && regions[sample] === regions[centres[index]]) count++;
    });
    return { name, buildableArea: Math.round(count * spacing * spacing) };
  });
  const roomy = withRoomFor(window, passable, mobility.room);
  const entrances = pads.map((pad) => sampleAt(window, entranceOf(pad, sizeOf(window), mobility.room)));
  const ways = roomy === passable ? regions : regionsOf(window, roomy, entrances);
  const open = withBorder(window, roomy);
  const bordered = (sample: number): number =>
    sample + BORDER * (columns + 2 * BORDER + 1 + 2 * Math.floor(sample / columns));
  const paths = pads.flatMap(({ name }, a) => {
    const later = [...pads.keys()].slice(a + 1);
    const reached = later.filter((b) => ways[entrances[a]] > 0 && ways[entrances[b]] === ways[entrances[a]]);
    const goals = reached.map((b) => bordered(entrances[b]));
    const walks = goals.length > 0 ? walksFrom(open, columns + 2 * BORDER, bordered(entrances[a]), goals) : [];
    return later.map((b) => ({
      from: name,
      to: pads[b].name,
      length: reached.includes(b) ? Math.round(walks[reached.indexOf(b)] * spacing) : null,
    }));
  });
  const joined = paths.every(({ length }) => length !== null);
  return { spacing, walkable: shareOf(passable), buildable: shareOf(buildable), joined, sites, paths };
}
