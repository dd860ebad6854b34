import { InputError } from '../core/errors.js';
import { METRES_PER_UNIT } from './crs.js';
import type { GroundOptions } from './ground-options.js';
import type { HeightRule, Raster } from './raster.js';

export type HeightOptions = Pick<GroundOptions, 'heightRange' | 'heightScale' | 'heightOffset' | 'heightUnit'>;

/** The metres from black to white, or from 0 to 1, in a file that gives no scale. */
const DEFAULT_RELIEF = 1000;
// Resampling makes normalised heights overshoot a little.
const OVERSHOOT = 0.05;

/** The stored value that means "highest", where values are shares of a range and not heights. */
function fullScaleOf(
  { white, encoding, sampleType, frame, heightRule }: Raster,
  [least, greatest]: readonly number[],
): number | undefined {
  if (white) return white;
  // A survey of a tidal flat may truly span less than a metre.
  const surveyed =
    encoding || heightRule || (frame?.crs && frame.crs.kind !== 'local' && !(least === 0 && greatest === 1));
  const margin = frame ? 0 : OVERSHOOT;
  return !surveyed && sampleType.startsWith('float') && greatest > least && least >= -margin && greatest <= 1 + margin
    ? 1
    : undefined;
}

/** How stored values, which span `range`, become metres. `assumed` says that nothing gave their scale. */
export function chooseHeightRule(
  raster: Raster,
  range: readonly [number, number],
  options: HeightOptions,
): HeightRule & { assumed: boolean; note?: string } {
  const { heightRange, heightScale, heightUnit, heightOffset = 0 } = options;
  if ([heightRange, heightScale, heightUnit].filter((given) => given !== undefined).length > 1) {
    throw new InputError('give only one of heightRange, heightScale and heightUnit');
  }
  const fullScale = fullScaleOf(raster, range);
  if (heightRange) {
    const [low, high] = fullScale ? [0, fullScale] : range;
    const scale = high > low ? (heightRange[1] - heightRange[0]) / (high - low) : 0;
    return { scale, offset: heightRange[0] - low * scale + heightOffset, assumed: false };
  }
  const scale = heightScale ?? (heightUnit && METRES_PER_UNIT[heightUnit]);
  if (scale !== undefined) return { scale, offset: heightOffset, assumed: false };
  if (raster.heightRule)
    return { ...raster.heightRule, offset: raster.heightRule.offset + heightOffset, assumed: false };
  if (fullScale) {
    const cause =
      fullScale === 1 ? 'its values span only 0 to 1, so that' : 'it gives no height scale, so black to white';
    const note = `${cause} is taken as 0 to ${DEFAULT_RELIEF} m. Set heightRange (--height-range LOW,HIGH) to change that, or heightScale to 1 if the values are metres`;
    return { scale: DEFAULT_RELIEF / fullScale, offset: heightOffset, assumed: true, note };
  }
  const inFeet = Math.abs((raster.frame?.crs?.metresPerUnit ?? 1) - METRES_PER_UNIT.feet) < 0.001;
  const note = inFeet
    ? 'its coordinates are in feet, but it gives no unit for heights, which are taken as metres. Set heightUnit to feet if they are not'
    : undefined;
  return { scale: 1, offset: heightOffset, assumed: false, note };
}
