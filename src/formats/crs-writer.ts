import { type Crs, utmZoneOf } from './crs.js';
import { GEO_KEY, type GeoKeys, USER_DEFINED } from './tiff-tags.js';

const DEGREES = 'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]';
const WGS84_WKT = `GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],${DEGREES}]`;
const METRE_CODE = 9001;

function projectedWkt(
  name: string,
  method: string,
  parameters: Record<string, number>,
  rest: string = 'UNIT["metre",1]',
): string {
  const list = Object.entries(parameters).map(([key, value]) => `PARAMETER["${key}",${value}],`);
  return `PROJCS["${name}",${WGS84_WKT},PROJECTION["${method}"],${list.join('')}${rest}]`;
}

/** WKT for a .prj file. A system that is known only as a PROJ string takes GDAL's extension for those. */
export function wktOf({ kind, definition, epsg, metresPerUnit, radius }: Crs): string {
  if (definition?.includes('[')) return definition;
  if (kind === 'geographic')
    return radius ? `GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",${radius},0]],${DEGREES}]` : WGS84_WKT;
  if (kind === 'web-mercator') {
    const origin = { False_Easting: 0, False_Northing: 0, Central_Meridian: 0 };
    const parameters = { ...origin, Standard_Parallel_1: 0, Auxiliary_Sphere_Type: 0 };
    return projectedWkt('WGS_1984_Web_Mercator_Auxiliary_Sphere', 'Mercator_Auxiliary_Sphere', parameters);
  }
  const zone = utmZoneOf(epsg ?? 0);
  if (zone) {
    const origin = { latitude_of_origin: 0, central_meridian: Math.abs(zone) * 6 - 183, scale_factor: 0.9996 };
    const parameters = { ...origin, false_easting: 500_000, false_northing: zone < 0 ? 10_000_000 : 0 };
    const name = `WGS 84 / UTM zone ${Math.abs(zone)}${zone < 0 ? 'S' : 'N'}`;
    return projectedWkt(name, 'Transverse_Mercator', parameters);
  }
  const unit = `UNIT["${metresPerUnit === 1 ? 'metre' : 'unit'}",${metresPerUnit}]`;
  if (!definition) return `LOCAL_CS["local",${unit}]`;
  return projectedWkt('unknown', 'custom_proj4', {}, `${unit},EXTENSION["PROJ4","${definition}"]`);
}

/** GeoTIFF keys for heights in metres; none for local metres. */
export function geoKeysOf(crs: Crs | undefined): GeoKeys | undefined {
  if (!crs || (crs.kind === 'local' && crs.metresPerUnit === 1)) return undefined;
  if (crs.geoKeys) {
    const horizontal = Object.entries(crs.geoKeys).filter(([key]) => Number(key) < GEO_KEY.verticalCrs);
    return Object.fromEntries(horizontal);
  }
  if (crs.kind === 'geographic') {
    const body: GeoKeys = crs.radius
      ? { [GEO_KEY.semiMajorAxis]: [crs.radius], [GEO_KEY.semiMinorAxis]: [crs.radius] }
      : {};
    return { [GEO_KEY.modelType]: 2, [GEO_KEY.geographicCrs]: crs.epsg ?? (crs.radius ? USER_DEFINED : 4326), ...body };
  }
  if (crs.epsg && crs.epsg < USER_DEFINED) return { [GEO_KEY.modelType]: 1, [GEO_KEY.projectedCrs]: crs.epsg };
  const unit: GeoKeys =
    crs.metresPerUnit === 1
      ? { [GEO_KEY.linearUnit]: METRE_CODE }
      : { [GEO_KEY.linearUnit]: USER_DEFINED, [GEO_KEY.linearUnitSize]: [crs.metresPerUnit] };
  return { [GEO_KEY.modelType]: USER_DEFINED, [GEO_KEY.projectedCitation]: `ESRI PE String = ${wktOf(crs)}`, ...unit };
}
