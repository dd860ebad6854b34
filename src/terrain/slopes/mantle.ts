// Where soil covers the rock, and how it rounds the ground there.
import type { Grid } from '../../core/grid.js';
import { blur } from '../../core/resample.js';
import { Pointwise } from '../../formula/pointwise.js';
import { noiseOf, type Setting } from './setting.js';

/** In units: the blurs that a crest is lowered towards, and the one that tells a spur from a hollow. */
const BLURS = { narrow: 1.3, wide: 3.2, spur: 8 };

const MANTLE = new Pointwise(
  ['exposure', 'rounded'],
  `
  // Rock is bare above 0: where it is steep, hard, cold or dry, and on spurs before hollows.
  spur = clamp(0.16 * (height - spurless) / unit, -0.45, 0.3)
  barren = 0.3 * max(smoothstep(6, -2, celsius), smoothstep(600, 150, rain)) - 0.21
  exposure = slope / 0.68 - 1 + 0.25 * (hardness - 1) + 0.17 * regions + 0.19 * patches + spur + barren

  // Creep takes the sharpness off every crest, and much more in some regions. It hardly fills the hollows.
  round = smoothstep(-0.6, 0.6, -regions - 0.6 * exposure - 0.3)
  smooth = mix(narrow, wide, min(1, creep * (0.2 + 0.65 * round * round)))
  over = height - smooth
  kept = 0.14 * unit * slope * (1.2 - round) + 0.000001
  soil = over > 0 ? smooth + kept * over / (kept + over) + 0.14 * over : height - 0.12 * over
  rock = min(height, mix(height, narrow, 0.65))
  rounded = mix(mix(height, soil, min(1, 2 * creep)), rock, smoothstep(-0.25, 0.15, exposure))
  `,
);

/** The climate is in °C and mm a year, and the other two are factors of about 1. */
type Causes = Record<'celsius' | 'rain' | 'hardness' | 'creep', Grid>;

export function mantled(height: Grid, causes: Causes, setting: Setting): { exposure: Grid; rounded: Grid } {
  const { window, bedrock, unit, slope, regions } = setting;
  const [narrow, wide, spurless] = Object.values(BLURS).map((units) => blur(height, (units * unit) / window.spacing));
  const patches = noiseOf(bedrock, 2, 18 * unit, 3, { gain: 0.55 });
  return MANTLE.over(window, { ...causes, height, narrow, wide, spurless, unit, slope, regions, patches });
}
