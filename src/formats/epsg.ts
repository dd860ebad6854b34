import { toProj4 } from 'geotiff-geokeys-to-proj4';
import type { GeoKeys } from './tiff-tags.js';

// The keys that the library reads, in runs of consecutive numbers.
const NAMES: Readonly<Record<number, string>> = {
  1024: 'GTModelType',
  2048: 'GeographicType GeogCitation GeogGeodeticDatum GeogPrimeMeridian GeogLinearUnits GeogLinearUnitSize GeogAngularUnits GeogAngularUnitSize',
  2056: 'GeogEllipsoid GeogSemiMajorAxis GeogSemiMinorAxis GeogInvFlattening GeogAzimuthUnits GeogPrimeMeridianLong',
  3072: 'ProjectedCSType PCSCitation Projection ProjCoordTrans ProjLinearUnits ProjLinearUnitSize ProjStdParallel1 ProjStdParallel2',
  3080: 'ProjNatOriginLong ProjNatOriginLat ProjFalseEasting ProjFalseNorthing ProjFalseOriginLong ProjFalseOriginLat',
  3086: 'ProjFalseOriginEasting ProjFalseOriginNorthing ProjCenterLong ProjCenterLat ProjCenterEasting ProjCenterNorthing',
  3092: 'ProjScaleAtNatOrigin ProjScaleAtCenter ProjAzimuthAngle ProjStraightVertPoleLong',
};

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
export function projStringOf(keys: GeoKeys): string | undefined {
  const named = Object.entries(NAMES).flatMap(([first, names]) =>
    names.split(' ').flatMap((name, index) => {
      const value = keys[Number(first) + index];
      return value === undefined ? [] : [[`${name}GeoKey`, typeof value === 'object' ? value[0] : value]];
    }),
  );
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
