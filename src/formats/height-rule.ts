import { InputError } from '../core/errors.js';
import { METRES_PER_UNIT } from './crs.js';
import type { GroundOptions } from './ground-options.js';
import type { HeightRule, Raster } from './raster.js';

export type HeightOptions = Pick<GroundOptions, 'heightRange' | 'heightScale' | 'heightOffset' | 'heightUnit'>;

/** The metres from black to white, or from 0 to 1, in a file that gives no scale. */
const DEFAULT_RELIEF = 1000;
// Resampling makes normalised heights overshoot a little.
const OVERSHOOT = 0.05;

/** In metres. */
const HIGHEST_ON_EARTH = 9000;

/** Whether its values would be taken as metres or feet, with no scale of its own. */
function isUnscaled({ white, encoding, heightRule: rule }: Raster): boolean {
  return (
    !white &&
    !encoding &&
    (!rule || (rule.offset === 0 && Object.values(METRES_PER_UNIT).some((unit) => unit === rule.scale)))
  );
}

/** A GIS that stretches heights over 16 bits for an engine keeps their coordinates, but not their scale. */
export function asLevelsIfStretched(raster: Raster, [least, greatest]: readonly number[]): Raster {
  const white = raster.sampleType === 'int16' ? 32767 : 65535;
  const stretched =
    least >= 0 &&
    least < white / 10 &&
    greatest > white * 0.9 &&
    (raster.sampleType.endsWith('int16') || greatest === white);
  return stretched && raster.frame && isUnscaled(raster) ? { ...raster, white, heightRule: undefined } : raster;
}

function metresPerStoredUnit({ heightRule, frame, encoding }: Raster): number {
  const planUnit = (!encoding && frame?.crs?.metresPerUnit) || 1;
  return heightRule?.scale ?? (Math.abs(planUnit - METRES_PER_UNIT.feet) < 0.001 ? planUnit : 1);
}

/** Refuses 16-bit values that are too `high` for the Earth: they may be decimetres, feet, or a part of some levels. */
export function checkHeights(raster: Raster, high: number, options: HeightOptions): void {
  const crs = raster.frame?.crs;
  if (!crs || crs.kind === 'local' || crs.radius || !raster.sampleType.endsWith('int16') || !isUnscaled(raster)) return;
  if (high * metresPerStoredUnit(raster) <= HIGHEST_ON_EARTH) return;
  if ((options.heightRange ?? options.heightScale ?? options.heightUnit) !== undefined) return;
  throw new InputError(
    `its values reach ${high}, which is higher than any ground on Earth. Set heightScale (--height-scale) to the metres in each unit, or heightRange`,
  );
}

/** The stored value that means "highest", where values are shares of a range and not heights. */
export function fullScaleOf(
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
  // Some surveys name an axis of depth and store heights all the same, which are then mostly negative.
  const sign = raster.heightRule?.depths && range[1] > -range[0] ? -1 : 1;
  if (heightRange) {
    const [low, high] = fullScale ? [0, fullScale] : sign < 0 ? range.toReversed() : range;
    const scale = high !== low ? (heightRange[1] - heightRange[0]) / (high - low) : 0;
    return { scale, offset: heightRange[0] - low * scale + heightOffset, assumed: false };
  }
  const scale = heightScale ?? (heightUnit && sign * METRES_PER_UNIT[heightUnit]);
  if (scale !== undefined) return { scale, offset: heightOffset, assumed: false };
  if (raster.heightRule) {
    const { scale, offset, depths } = raster.heightRule;
    const how = sign < 0 ? 'so they are turned into heights' : 'but they are negative, and so are taken as heights';
    const note = depths ? `it says that its values are depths, ${how}. Set heightScale to change that` : undefined;
    return { scale: sign * scale, offset: sign * offset + heightOffset, assumed: false, note };
  }
  if (fullScale) {
    const cause =
      fullScale === 1 ? 'its values span only 0 to 1, so that' : 'it gives no height scale, so black to white';
    const note = `${cause} is taken as 0 to ${DEFAULT_RELIEF} m. Set heightRange (--height-range LOW,HIGH) to change that, or heightScale to 1 if the values are metres`;
    return { scale: DEFAULT_RELIEF / fullScale, offset: heightOffset, assumed: true, note };
  }
  const unit = metresPerStoredUnit(raster);
  const note =
    'it gives no unit for heights, so they are taken as feet, like its coordinates. Set heightUnit to change that';
  return { scale: unit, offset: heightOffset, assumed: false, note: unit === 1 ? undefined : note };
}
