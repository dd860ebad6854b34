import type { GeoKeys } from './tiff-tags.js';

const DATUM_SHIFT = 2062;
const METHOD = 3075;
const STANDARD_PARALLEL = 3078;
const POLAR_STEREOGRAPHIC = 15;
const POLE_LONGITUDE = 3095;

/** The library puts the parallel of true scale under the wrong name, and loses a polar map's meridian. */
function corrected(definition: string, keys: GeoKeys): string {
  if (/^\+proj=(eqc|merc|cea) /.test(definition) && STANDARD_PARALLEL in keys) {
    return `${definition.replace(/ \+(lat_1|k_0)=\S+/g, '')} +lat_ts=${keys[STANDARD_PARALLEL]}`;
  }
  if (keys[METHOD] !== POLAR_STEREOGRAPHIC) return definition;
  const meridian = definition.includes('+lon_0=') ? '' : ` +lon_0=${keys[POLE_LONGITUDE] ?? 0}`;
  return (
    definition.replace(/\+lat_0=(-?)(\S+)/, (_, sign, parallel) => `+lat_0=${sign}90 +lat_ts=${sign}${parallel}`) +
    meridian
  );
}

/** The PROJ string for a GeoTIFF's keys, from the EPSG tables; it takes coordinates in the file's own unit. */
export async function projStringOf(keys: GeoKeys): Promise<string | undefined> {
  const [{ toProj4 }, { globals }] = await Promise.all([import('geotiff-geokeys-to-proj4'), import('#decoders/tiff')]);
  // Keys for heights and datum shifts do not bear on the plan.
  const named = Object.entries(globals.geoKeyNames)
    .filter(([key]) => key in keys && Number(key) <= POLE_LONGITUDE && Number(key) !== DATUM_SHIFT)
    .map(([key, name]) => [name, [keys[Number(key)]].flat()[0]]);
  try {
    const { proj4, errors, conversionParameters, isGCS } = toProj4(Object.fromEntries(named));
    const failed = Object.keys(errors).some((error) => error !== 'bothGCSAndPCSAreSet');
    if (failed || (isGCS && !/\+(a|ellps)=/.test(proj4))) return undefined;
    const definition = corrected(proj4.replace(/ \+(axis=\w+|no_defs|pm=0(?= |$))/g, ''), keys);
    const unit = isGCS ? 1 : conversionParameters.x;
    return unit === 1 ? definition : `${definition.replace(/ \+to_meter=\S+/, '')} +to_meter=${unit}`;
  } catch {
    return undefined;
  }
}
