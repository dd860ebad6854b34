// Two level surfaces that valleys and crags end against: remnants of a plateau, and the platform that waves cut.
import { type Grid, mapGrid } from '../../core/grid.js';
import { blur, resize, slopeOf } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import { Pointwise } from '../../formula/pointwise.js';
import { broadNoise, noiseOf, type Setting } from './setting.js';

const COARSE_RESOLUTION = 257;
/** In valley scales: the blur that the plateau follows, and the one within which the sea counts towards a shore's exposure. */
const [PLATEAU_BLUR, FETCH_BLUR] = [0.9, 0.55];

const REMNANTS = new Pointwise(
  ['height'],
  `
  // In some regions the spurs are cut off by an old surface. It passes above the highest ground, and above all elsewhere.
  standing = (broad - datum) / relief
  lift = 0.035 + 0.012 * swells + 0.5 * smoothstep(0.75, 0.3, kept) + 0.5 * smoothstep(0.4, 0.62, standing)
  over = max(0, start - broad - lift * scale)
  height = start - 0.72 * over * over / (over + 0.004 * scale)
  `,
);

export function withRemnants(start: Grid, relief: number, setting: Omit<Setting, 'slope'>): Grid {
  const { window, bedrock, datum } = setting;
  const coarse = coarser(window, COARSE_RESOLUTION);
  const broad = blur(resize(start, coarse), (PLATEAU_BLUR * bedrock.scale) / coarse.spacing);
  const noises = { kept: broadNoise(setting, 20, 8, 2), swells: broadNoise(setting, 21, 1.6, 2) };
  return REMNANTS.over(window, { ...noises, start, broad, datum, relief, scale: bedrock.scale }).height;
}

const SURF = new Pointwise(
  ['surf', 'cliff'],
  `
  // A straight shore has half sea round it, a headland more and a bay less.
  surf = smoothstep(0.47, 0.6, sea + 0.07 * varies + 0.06 * (hardness - 1) + 0.2 * min(slope, 0.3))
  cliff = surf * min(0.06 * scale, 0.17 * scale * slope + 0.002 * scale)
  `,
);

const CLIFFS = new Pointwise(
  ['height', 'bare'],
  `
  // Waves plane off what is lower than the cliff. Joints give its line coves, and leave stacks where the ground was higher.
  above = ground - seaLevel
  tall = cliff * strength + 0.001
  share = above / tall + 0.2 * joints
  standing = smoothstep(0.5, 0.72, share)
  platform = min(above, 0.02 * tall + 0.06 * unit * (0.6 + reefs))
  cut = above > 0 ? mix(platform, above + 0.2 * tall * smoothstep(2.2, 0.8, share) * min(1, share), standing) : above
  counts = smoothstep(0.1, 0.5, tall / unit)
  height = mix(ground, seaLevel + cut, counts)
  bare = max(rock, counts * smoothstep(0.85, 0.68, share) * smoothstep(-0.4, -0.1, share))
  `,
);

type Shore = Record<'ground' | 'rock' | 'hardness' | 'strength', Grid>;

/** Cuts cliffs with a platform at their foot into the exposed shores. `rock` is the share of the ground that is bare already. */
export function withSeaCliffs(
  { hardness, ...shore }: Shore,
  seaLevel: number,
  setting: Setting,
): Record<'height' | 'bare' | 'surf', Grid> {
  const { window, bedrock, unit } = setting;
  const coarse = coarser(window, COARSE_RESOLUTION);
  const small = resize(shore.ground, coarse);
  const sea = blur(
    mapGrid(small, (height) => Number(height < seaLevel)),
    (FETCH_BLUR * bedrock.scale) / coarse.spacing,
  );
  const slope = blur(
    slopeOf(
      mapGrid(small, (height) => Math.max(height, seaLevel)),
      coarse.spacing,
    ),
    (0.2 * bedrock.scale) / coarse.spacing,
  );
  const { surf, cliff } = SURF.over(coarse, {
    sea,
    slope,
    hardness,
    scale: bedrock.scale,
    varies: broadNoise(setting, 22, 3, 2),
  });
  const noises = {
    joints: noiseOf(bedrock, 23, 20 * unit, 3),
    reefs: noiseOf(bedrock, 24, 7 * unit, 2, { stretch: 3 }),
  };
  return { ...CLIFFS.over(window, { ...shore, ...noises, cliff, seaLevel, unit }), surf };
}
