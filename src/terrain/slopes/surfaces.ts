// Each kind of ground gets its own surface, with a crisp edge to the next.
import type { Grid } from '../../core/grid.js';
import { cos, RADIANS_PER_DEGREE, sin, smoothstep } from '../../core/maths.js';
import { Pointwise } from '../../formula/pointwise.js';
import { type Channels, drawChannels } from './channels.js';
import { broadNoise, noiseOf, type Setting, strikeOf } from './setting.js';

/** In units: the reach of a stream's lower terrace, and of its upper one. It has them between these sizes. */
const TERRACES = { lower: 3, upper: 7.5, sizes: [2, 6.5] } as const;
/** The beds' rise over run across their strike, apart from folds. */
const DIP = 0.38;

/** In metres: with a larger unit, ledges and scarps grow no higher, since real beds are not that thick. */
const THICKEST_UNIT = 10;
/** How far the beds of rock are raised at each place, in metres, is `tilt` along x and y plus this many valley scales of folds. */
const FOLDS = 0.5;

const SURFACES = new Pointwise(
  ['height', 'bare', 'beds'],
  `
  heaped = rounded - ravines + talus
  loose = smoothstep(0.05, 0.16, talus / unit)

  // Hard beds stand out as cliffs with a bench above. Two unrelated waves make them uneven, and leave some out.
  beds = tiltEast * x + tiltNorth * y + foldHeight * folds
  level = (heaped + beds + unit * (0.7 * (joints + crossJoints) + 1.5 * patches)) / (7 * unit)
  phase = level + 0.35 * sin(97 * level)
  within = fract(phase)
  hard = smoothstep(-0.5, 0.5, sin(137.5 * floor(phase))) * smoothstep(-0.2, 0.6, bedding)
  ledge = (smoothstep(0.3, 0.62, within) - within) * 7 * unit * hard * smoothstep(0.45, 0.75, slope) * bedded

  // Joints break the rock into ribs with flat faces, and its crests into peaks and notches.
  bare = smoothstep(-0.12, 0.08, exposure + 0.5 * hard * within * (1 - within) - 0.03) * (1 - loose)
  ribs = 0.5 - 0.55 * min(abs(joints), 0.7) - 0.55 * min(abs(crossJoints), 0.7)
  rock = unit * (ribs * clamp(0.9 + 0.5 * patches, 0.4, 1.3) + 0.085 * grain) + 0.3 * ledge

  // Soil is smooth, but for the ghosts of beds, and hummocks where it has slumped.
  slumped = smoothstep(0.35, 0.8, patches - 0.25 * regions + 0.35 * hummocks) * smoothstep(0.08, 0.25, slope)
  rough = (0.008 + 0.075 * slope) * max(0.3, 1 + 0.7 * patches + 0.7 * regions)
  soil = 0.1 * ledge + rough * (1.1 * cell * grain + 0.45 * unit * hummocks) + slumped * unit * min(slope, 0.4) * (0.3 * hummocks + 0.06 * grain - 0.2)

  // Streams have cut terraces with scalloped edges into gentle ground, and left old channels on the floor between them.
  floor = smoothstep(0.46, 0.54, upper * (1 + 0.8 * scallops) + 0.25 * lower)
  inner = smoothstep(0.4, 0.55, lower * (1 + 0.7 * hummocks - 0.6 * scallops)) * smoothstep(-0.4, 0.3, patches)
  oldChannel = floor * smoothstep(0.14, 0, abs(scallops + 0.4 * joints)) * smoothstep(-0.2, 0.4, patches)
  terraces = riser * smoothstep(0.22, 0.08, slope) * (floor * clamp(0.9 + 0.3 * dissection, 0.5, 1.3) + 0.5 * inner + 0.3 * oldChannel)

  // A fault is a long scarp that dies out to either side and along its length.
  throw = faults / (abs(faults) + 0.012) * smoothstep(0.16, 0, abs(faults)) * smoothstep(0.1, 0.6, -bedding)
  scarp = unit * throw * bedded * min(0.03 + 0.45 * slope, 0.25) * (1 - floor)

  change = heaped + mix(soil, rock, bare) * (1 - 0.85 * loose) + scarp - terraces - start
  // The coast keeps its line.
  height = start + strength * change * smoothstep(0, 1, (start - datum) / (2 * abs(change) + 0.05))
  `,
);

type Grounds = Record<'start' | 'rounded' | 'ravines' | 'talus' | 'exposure' | 'strength', Grid>;

/** `start` is the ground as erosion left it. Changes count by `strength`. */
export function surfaced(
  grounds: Grounds,
  channels: Channels,
  setting: Setting,
): Record<'height' | 'bare' | 'beds', Grid> {
  const { window, bedrock, unit, datum, slope, regions, dissection } = setting;
  const strike = strikeOf(bedrock);
  const streams = channels.sizes.map((size) => smoothstep(...TERRACES.sizes, size));
  const [lower, upper] = [TERRACES.lower, TERRACES.upper].map((units) =>
    drawChannels(channels, streams, (units * unit) / window.spacing, window),
  );
  return SURFACES.over(window, {
    ...{ ...grounds, unit, datum, slope, regions, dissection, lower, upper, cell: window.spacing },
    tiltEast: DIP * cos(strike * RADIANS_PER_DEGREE),
    tiltNorth: -DIP * sin(strike * RADIANS_PER_DEGREE),
    foldHeight: FOLDS * bedrock.scale,
    bedded: Math.min(1, THICKEST_UNIT / unit),
    riser: Math.min(0.14 * unit, 0.42 * Math.sqrt(unit)),
    folds: broadNoise(setting, 9, 9, 3, { gain: 0.35 }),
    bedding: broadNoise(setting, 11, 6, 2),
    faults: broadNoise(setting, 16, 7, 4, { stretch: 5, direction: strike + 25, gain: 0.3 }),
    patches: noiseOf(bedrock, 17, 34 * unit, 2),
    joints: noiseOf(bedrock, 7, 20 * unit, 2, { stretch: 1.8, direction: strike, gain: 0.45 }),
    crossJoints: noiseOf(bedrock, 8, 24 * unit, 2, { stretch: 1.5, direction: strike + 70, gain: 0.45 }),
    scallops: noiseOf(bedrock, 13, 26 * unit, 2, { gain: 0.45 }),
    hummocks: noiseOf(bedrock, 15, 11 * unit, 2, { style: 'billow', stretch: 1.6, direction: strike }),
    grain: noiseOf(bedrock, 10, 5 * window.spacing, 2, { gain: 0.6 }),
  });
}
