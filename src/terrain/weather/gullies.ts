import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { withFields } from '../../core/fields.js';
import type { Grid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { smoothstep } from '../../core/maths.js';
import { smoothNoiseGrid } from '../../core/noise.js';
import { blur, slopeOf } from '../../core/resample.js';
import { padded, takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { openOutlets, Router } from '../../water/drainage.js';
import { downSlopeOf, relaxAt } from '../hillslope.js';
import { valuesOn } from '../process.js';
import { type Ground, gridOn, type Level, noiseOn } from './level.js';

// Lengths and areas are in a level's cells, and a pair is the two ends of a ramp.

interface Cut {
  /** How far a large stream's bed retreats. */
  readonly retreat: number;
  /** The area that it takes to start a gully. */
  readonly headArea: number;
  /** The slope of the walls across a gully, on a slope of 1. */
  readonly wall: number;
  /** The height of the bumps that lead streams astray, on a slope of 1. They make gullies meet. */
  readonly wander: number;
  /** The height of the rock's own bumps, on a slope of 1. */
  readonly bumps: number;
  /** How far whole slopes retreat, which sharpens crests and rims. */
  readonly sharpening: number;
  /** The share of the cut that ground under soil is spared. */
  readonly soil: number;
  /** The share of the cut that cliffs are spared. They cannot be lifted again, so broad cuts would move them. */
  readonly cliffs: number;
  /** How many times the streams are found and cut. */
  readonly rounds: number;
}

/** By level. Finer gullies are shallower and sparser, and have steeper walls, or they would not show on the walls of the larger. */
// biome-ignore format: one row a level reads as a table
const CUTS: readonly Cut[] = [
  { retreat: 4, headArea: 1, wall: 0.36, wander: 1.5, bumps: 0.5, sharpening: 0.2, soil: 0, cliffs: 0.85, rounds: 5 },
  { retreat: 3.8, headArea: 2, wall: 0.54, wander: 0.9, bumps: 0.25, sharpening: 0.3, soil: 0, cliffs: 0.6, rounds: 5 },
  { retreat: 5.5, headArea: 4, wall: 0.74, wander: 0.5, bumps: 0.08, sharpening: 0.35, soil: 0.15, cliffs: 0.2, rounds: 6 },
  { retreat: 4.6, headArea: 8, wall: 0.92, wander: 0.35, bumps: 0.08, sharpening: 0.35, soil: 0.5, cliffs: 0, rounds: 4 },
  { retreat: 3, headArea: 14, wall: 1.02, wander: 0.3, bumps: 0.12, sharpening: 0.35, soil: 0.6, cliffs: 0, rounds: 2 },
  { retreat: 1.6, headArea: 24, wall: 1.08, wander: 0.3, bumps: 0.12, sharpening: 0.3, soil: 0.7, cliffs: 0, rounds: 1 },
];
/** A stream that drains this area cuts at 0.7 of the full rate. */
const FULL_AREA = 400;
/** Walls fall back this far in a round. */
const WALL_STEPS = 6;
const JITTER = { amount: 0.55, diagonal: 0.7 };
/** The wavelengths of the rock's bumps, of deeper and shallower gullies, and of the streams' wandering. */
const [BUMP_LENGTH, PATCH_LENGTH, WANDER_LENGTH] = [12, 26, 16];
/** Where rock is bare: by its slope plus `swing` times a noise, whose wavelength is in spacings of the largest gullies. */
const BARE = { slope: [0.35, 0.75], swing: 0.45, wavelength: 2, octaves: 3, gain: 0.6 } as const;
/** Slopes: where gullies start, where slopes retreat, and where a cliff keeps its own steepness. */
const SLOPES = { gullied: [0.01, 0.08], retreating: [0.2, 0.7], cliff: [0.9, 1.3] } as const;
/** The most that steepness adds to the bumps, and the slopes that level ground counts as for walls and for wandering. */
const [MOST_BUMPY, LEVEL_WALL, LEVEL_WANDER] = [2.5, 0.05, 0.01];
/** Loose ground this thick covers the rock. Rain sinks into it, and streams cut it and wander on it less by these shares. */
const COVER = { depth: 0.05, cut: 0.8, wander: 0.7 };
/** A wall is steeper than the given ground by this factor, so that only gullies make it fall. */
const STANDING = 1.05;
/** The slope of walls beside a cliff, where a notch must be an alcove and not slump the ground above it. */
const CLIFF_WALL = 1.3;
/** The shares by which noise varies the depth of gullies and the slope of walls, and the least share of that depth. */
const [DEPTH_SPREAD, WALL_SPREAD, LEAST_DEPTH] = [1, 0.25, 0.1];
/** The blur of the slopes of the worn ground, in cells, and of the given ground, in spacings of the largest gullies. */
const [SLOPE_BLUR, GIVEN_BLUR] = [1.2, 0.1];
/** A bed that leaves the map falls at this share of the slope round it. */
const BED_SHARE = 0.6;
/** Keeps the walls of the hardest rock finite. */
const LEAST_SOFTNESS = 0.01;

type Slopes = Floats<'steep' | 'slopes' | 'down' | 'givenSlopes' | 'givenDown'>;
type Noises = Floats<'bumps' | 'patches' | 'wander' | 'bareness'>;
type Law = Floats<'start' | 'rates' | 'rises' | 'drops' | 'detours' | 'rain'>;

export const gullyLawLoop: RowLoop<
  Slopes &
    Noises &
    Floats<'rock' | 'surface' | 'softness' | 'cliffs'> & { cut: Cut; strength: number; spacing: number },
  Law & Floats<'rough'>
> = defineLoop({
  name: 'gully law',
  outputs: {
    rough: Float32Array,
    start: Float32Array,
    rates: Float32Array,
    rises: Float32Array,
    drops: Float32Array,
    detours: Float32Array,
    rain: Float32Array,
  },
  fill(inputs, { rough, start, rates, rises, drops, detours, rain }, { first, end }) {
    const { steep, slopes, down, givenSlopes, givenDown, bumps, patches, wander, bareness } = inputs;
    const { rock, surface, softness, cliffs, cut, strength, spacing } = inputs;
    const [retreat, relief] = [
      (cut.retreat * Math.min(strength, Math.sqrt(strength))) / cut.rounds,
      spacing * Math.min(1, strength),
    ];
    const steepening = Math.sqrt(Math.sqrt(Math.max(1, strength)));
    for (let i = first; i < end; i++) {
      const slope = slopes[i];
      const bare = smoothstep(BARE.slope[0], BARE.slope[1], givenSlopes[i] + BARE.swing * bareness[i]);
      const exposed = softness[i] * (1 - cut.soil * (1 - bare)) * (1 - cut.cliffs * cliffs[i]);
      const steepest = Math.max(steep[i], down[i]);
      const bump = cut.bumps * bumps[i] * Math.min(steepest * Math.sqrt(steepest), MOST_BUMPY);
      const fall = cut.sharpening * down[i] * smoothstep(SLOPES.retreating[0], SLOPES.retreating[1], slope);
      rough[i] = rock[i] + relief * exposed * (bump - fall);
      const cover = Math.min(1, (surface[i] - rock[i]) / (COVER.depth * spacing));
      start[i] = rough[i] + cover * Math.max(0, surface[i] - rough[i]);
      const depth = Math.max(LEAST_DEPTH, 1 + DEPTH_SPREAD * patches[i]) * (1 - COVER.cut * cover);
      rates[i] = retreat * exposed * depth * smoothstep(SLOPES.gullied[0], SLOPES.gullied[1], slope);
      const wall = (cut.wall * steepening * (1 + WALL_SPREAD * bumps[i])) / Math.max(softness[i], LEAST_SOFTNESS);
      const along = givenSlopes[i];
      rises[i] =
        spacing *
        Math.max(
          Math.sqrt(along * along + wall * wall * (Math.min(along, 1) + LEVEL_WALL)),
          STANDING * givenDown[i],
          CLIFF_WALL * cliffs[i],
          down[i] * smoothstep(SLOPES.cliff[0], SLOPES.cliff[1], down[i]),
        );
      drops[i] = BED_SHARE * slope * spacing;
      detours[i] = cut.wander * spacing * (Math.min(slope, 1) + LEVEL_WANDER) * wander[i] * (1 - COVER.wander * cover);
      rain[i] = 1 - cover;
    }
  },
});

function lawOf({ rock, surface }: Ground, level: Level, cut: Cut): Law & Floats<'rough'> {
  const { window, given, softness, strength, scale } = level;
  const { spacing } = window;
  const steep = slopeOf(rock, spacing);
  const fields = {
    steep: steep.data,
    slopes: blur(steep, SLOPE_BLUR).data,
    down: downSlopeOf(rock, spacing).data,
    givenSlopes: blur(slopeOf(given, spacing), Math.max(1, (GIVEN_BLUR * scale) / spacing)).data,
    givenDown: downSlopeOf(given, spacing).data,
    bumps: noiseOn(level, 2, BUMP_LENGTH).data,
    patches: noiseOn(level, 3, PATCH_LENGTH).data,
    wander: noiseOn(level, 4, WANDER_LENGTH).data,
    bareness: smoothNoiseGrid(window, { ...BARE, seed: level.seed, wavelength: BARE.wavelength * scale }).data,
  };
  const ground = { rock: rock.data, surface: surface.data, softness, cliffs: valuesOn(level.cliffs, window) };
  return inBands(gullyLawLoop, { ...fields, ...ground, cut, strength, spacing }, window);
}

/** Streams cut their beds, and the ground beside them falls back to its walls' slope, so a gully is as wide as it is deep. */
function incised(law: Law, { window, seed, index }: Level, { rounds, headArea }: Cut): Grid {
  return withKernels((kernels) => {
    const { call } = kernels;
    const count = law.start.length;
    const router = new Router(kernels, window, openOutlets(window));
    const [rates, drops, detours, rain] = [law.rates, law.drops, law.detours, law.rain].map((own) => kernels.read(own));
    const rises = padded(kernels, kernels.read(law.rises), window);
    const [heights, routed, area] = [kernels.put(law.start), kernels.floats(count), kernels.floats(count)];
    for (let round = 0; round < rounds; round++) {
      // The beds hold the streams more and more.
      call.addScaled(routed, heights, detours, 1 - round / rounds, count);
      call.copy(area, rain, 4 * count);
      router.route(routed, area, { ...JITTER, seed: hash(seed, index, round) });
      const { receivers, order } = router;
      call.cutBeds(heights, receivers, order, area, rates, drops, headArea, FULL_AREA, window.columns, count);
      for (let step = 0; step < WALL_STEPS; step++) relaxAt('cutWalls', heights, rises, window);
    }
    return takeGrid(kernels, heights, window);
  });
}

/** A later `pass` on one level only deepens what the first has found. */
export function gullied(ground: Ground, level: Level, pass: number): Ground {
  const first = CUTS[Math.min(level.index, CUTS.length - 1)];
  const cut = pass === 0 ? first : { ...first, bumps: 0, wander: 0 };
  const law = withFields(() => lawOf(ground, level, cut));
  const surface = incised(law, level, cut);
  const [rock, wear] = [law.rough, law.start];
  for (let i = 0; i < rock.length; i++) {
    rock[i] = ground.surface.data[i] > ground.rock.data[i] ? Math.min(rock[i], surface.data[i]) : surface.data[i];
    wear[i] = ground.wear.data[i] + Math.max(0, wear[i] - surface.data[i]);
  }
  return { rock: gridOn(level.window, rock), surface, wear: gridOn(level.window, wear) };
}
