import { InputError } from '../core/errors.js';
import { projStringOf } from './epsg.js';
import { GEO_KEY, type GeoKeys, USER_DEFINED } from './tiff-tags.js';

/** A coordinate system, as far as it is needed to measure ground and to find it on Earth. */
export interface Crs {
  readonly name: string;
  readonly kind: 'geographic' | 'web-mercator' | 'projected' | 'local';
  /** Of a coordinate that is not in degrees. */
  readonly metresPerUnit: number;
  /** In metres, for a body other than the Earth. */
  readonly radius?: number;
  readonly epsg?: number;
  /** A PROJ string or WKT. */
  readonly definition?: string;
  /** As a GeoTIFF gave it, so that it can be written again unchanged. */
  readonly geoKeys?: GeoKeys;
}

export const METRES_PER_UNIT = { metres: 1, feet: 0.3048, 'us-feet': 1200 / 3937 } as const;
const UNIT_CODES: Readonly<Record<number, number>> = {
  9001: 1,
  9002: METRES_PER_UNIT.feet,
  9003: METRES_PER_UNIT['us-feet'],
  9036: 1000,
};
const PROJ_UNITS: Readonly<Record<string, number>> = {
  ft: METRES_PER_UNIT.feet,
  'us-ft': METRES_PER_UNIT['us-feet'],
  km: 1000,
};
/** EPSG's vertical systems that do not count upwards in metres, by the metres in their unit. */
const VERTICAL_SYSTEMS: readonly (readonly [number, readonly number[]])[] = [
  [METRES_PER_UNIT.feet, [5754, 6130, 6131, 6132, 8050, 8228]],
  [METRES_PER_UNIT['us-feet'], [5702, 6360, 8052]],
  [-METRES_PER_UNIT.feet, [5614, 8051, 8897]],
  [-METRES_PER_UNIT['us-feet'], [6358, 6359, 8053]],
  [-1, [5336, 5612, 5706, 5715, 5734, 5739, 5789, 5831, 5861, 5862, 5863, 5864, 5865, 5866, 5867, 5873, 6357]],
  [-1, [7976, 8358, 8378, 9287, 9288, 9672]],
];
const WEB_MERCATOR_CODES = [3857, 3785, 900913, 102100, 102113];
const VERTICAL_PART = /,\s*VERT(?:_?CS|CRS)\s*\[/i;

export const LOCAL: Crs = { name: 'local', kind: 'local', metresPerUnit: 1 };
export const WGS84: Crs = { name: 'EPSG:4326', kind: 'geographic', metresPerUnit: 1, epsg: 4326 };
export const WEB_MERCATOR: Crs = { name: 'EPSG:3857', kind: 'web-mercator', metresPerUnit: 1, epsg: 3857 };

function unitOfCode(code: unknown): number | undefined {
  return typeof code === 'number' ? UNIT_CODES[code] : undefined;
}

/** The zone of a WGS 84 UTM code, negative in the south. */
export function utmZoneOf(epsg: number): number | undefined {
  const zone = epsg % 100;
  const sign = { 32600: 1, 32700: -1 }[epsg - zone];
  return sign && zone >= 1 && zone <= 60 ? sign * zone : undefined;
}

function foreignRadius(radius: number): number | undefined {
  return radius > 0 && Math.abs(radius - 6_375_000) > 50_000 ? radius : undefined;
}

function crsOfProjString(definition: string): Crs {
  const value = (key: string): string | undefined => new RegExp(`\\+${key}=(\\S+)`).exec(definition)?.[1];
  const metresPerUnit = Number(value('to_meter')) || PROJ_UNITS[value('units') ?? ''] || 1;
  const kind = /^(longlat|latlong|lonlat|latlon)$/.test(value('proj') ?? '') ? 'geographic' : 'projected';
  return { name: definition, kind, metresPerUnit, definition, radius: foreignRadius(Number(value('a') ?? value('R'))) };
}

function unitsIn(wkt: string): number[] {
  return [...wkt.matchAll(/UNIT\s*\[\s*"[^"]*"\s*,\s*([\d.e+-]+)/gi)].map((match) => Number(match[1]));
}

/** The metres in a unit of height, negative for depths, where a GeoTIFF's keys give one. */
export function heightUnitOfGeoKeys(keys: GeoKeys): number | undefined {
  const system = Number(keys[GEO_KEY.verticalCrs]);
  const listed = VERTICAL_SYSTEMS.find(([, codes]) => codes.includes(system))?.[0];
  const unit =
    unitOfCode(keys[GEO_KEY.verticalUnit]) ?? listed ?? (system > 0 && system < USER_DEFINED ? 1 : undefined);
  return unit && Math.abs(unit) * Math.sign(listed ?? 1);
}

/** The same, where WKT or ArcInfo's keywords give one. */
export function heightUnitOf(text: string): number | undefined {
  if (/^zunits\s+feet/im.test(text)) return METRES_PER_UNIT['us-feet'];
  if (/^zunits\s+meters/im.test(text)) return 1;
  const vertical = text.split(VERTICAL_PART)[1] ?? '';
  return unitsIn(vertical)[0] * (/,\s*down\b|"Direction"\s*,\s*-1/i.test(vertical) ? -1 : 1) || undefined;
}

function crsOfWkt(wkt: string): Crs {
  const [flat] = wkt.split(VERTICAL_PART);
  const start = /\b(PROJ(?:CS|CRS)|GEO[GD](?:CS|CRS)|LOCAL_CS|ENGCRS)\s*\[\s*"([^"]*)"/i.exec(flat);
  if (!start)
    throw new InputError(`the coordinate system "${wkt.slice(0, 60)}" is not an EPSG code, a PROJ string or WKT`);
  if (/pseudo.mercator|web.mercator|auxiliary.sphere/i.test(flat)) return WEB_MERCATOR;
  const extension = /"custom_proj4".*"PROJ4"\s*,\s*"([^"]+)"/s.exec(flat)?.[1];
  if (extension) return crsOfProjString(extension);
  const definition = flat.slice(start.index).trim();
  const kind = /^PROJ/i.test(start[1]) ? 'projected' : /^GEO/i.test(start[1]) ? 'geographic' : 'local';
  const radius = foreignRadius(Number(/(?:SPHEROID|ELLIPSOID)\s*\[\s*"[^"]*"\s*,\s*([\d.]+)/i.exec(definition)?.[1]));
  const zone = /^WGS[ _]?(?:19)?84\W*_?UTM[ _]zone[ _](\d+)([NS])$/i.exec(start[2]);
  const code = /(?:AUTHORITY|ID)\s*\[\s*"EPSG"\s*,\s*"?(\d+)"?\s*\]\s*\]$/i.exec(definition)?.[1];
  const utm = zone && (zone[2].toUpperCase() === 'N' ? 32600 : 32700) + Number(zone[1]);
  const epsg = code ? Number(code) : (utm ?? (/^(GCS_)?WGS[ _]?(19)?84$/.test(start[2]) ? 4326 : undefined));
  const metresPerUnit = kind === 'geographic' ? 1 : unitsIn(definition).at(-1) || 1;
  return { name: epsg ? `EPSG:${epsg}` : start[2], kind, metresPerUnit, radius, epsg, definition };
}

async function lookUp(keys: GeoKeys): Promise<Crs | undefined> {
  const definition = await projStringOf(keys);
  return definition ? crsOfProjString(definition) : undefined;
}

export async function crsOfEpsg(epsg: number): Promise<Crs | undefined> {
  if (epsg === 4326) return WGS84;
  if (WEB_MERCATOR_CODES.includes(epsg)) return WEB_MERCATOR;
  const zone = utmZoneOf(epsg);
  const crs = zone
    ? crsOfProjString(`+proj=utm +zone=${Math.abs(zone)}${zone < 0 ? ' +south' : ''} +datum=WGS84`)
    : await lookUp({ [GEO_KEY.modelType]: 1, [GEO_KEY.projectedCrs]: epsg });
  return crs && { ...crs, name: `EPSG:${epsg}`, epsg };
}

// The keyword form that ArcInfo wrote beside its grids.
async function crsOfArcInfo(text: string): Promise<Crs> {
  if (/^projection\s+geographic/i.test(text)) return WGS84;
  const zone = /^projection\s+utm/i.test(text) ? Number(/^zone\s+(-?\d+)/im.exec(text)?.[1]) : 0;
  const metresPerUnit = /^units\s+feet/im.test(text) ? METRES_PER_UNIT['us-feet'] : 1;
  const south = zone < 0 || /^yshift\s+10000000/im.test(text);
  const utm = zone && metresPerUnit === 1 ? await crsOfEpsg((south ? 32700 : 32600) + Math.abs(zone)) : undefined;
  return utm ?? { ...LOCAL, metresPerUnit };
}

/** From an EPSG code, a PROJ string, WKT or the word "local". */
export async function parseCrs(given: string): Promise<Crs> {
  const text = given.trim();
  if (text.toLowerCase() === 'local') return LOCAL;
  if (text.includes('+proj=') && !text.includes('[')) return crsOfProjString(text);
  if (/^projection\s/i.test(text)) return crsOfArcInfo(text);
  const code = /^(?:epsg:\s*)?(\d+)$/i.exec(text)?.[1];
  if (!code) return crsOfWkt(text);
  const crs = await crsOfEpsg(Number(code));
  if (!crs) throw new InputError(`EPSG:${code} is not a known coordinate system; give a PROJ string or WKT instead`);
  return crs;
}

function measureOf(keys: GeoKeys, key: number): number {
  const value = keys[key];
  return typeof value === 'object' ? value[0] : Number.NaN;
}

export async function crsOfGeoKeys(geoKeys: GeoKeys): Promise<Crs | undefined> {
  const model = geoKeys[GEO_KEY.modelType];
  const isPlanar = model === 1 || GEO_KEY.linearUnit in geoKeys || GEO_KEY.projectedCrs in geoKeys;
  const geographic = model === 2 || (!isPlanar && GEO_KEY.geographicCrs in geoKeys);
  const code = geoKeys[geographic ? GEO_KEY.geographicCrs : GEO_KEY.projectedCrs];
  const epsg = typeof code === 'number' && code > 0 && code !== USER_DEFINED ? code : undefined;
  const citation = [GEO_KEY.projectedCitation, GEO_KEY.citation].map((key) => String(geoKeys[key] ?? ''));
  const name = epsg ? `EPSG:${epsg}` : citation[1] || citation[0] || 'unnamed';
  const radius = foreignRadius(measureOf(geoKeys, GEO_KEY.semiMajorAxis));
  if (geographic) return { name, kind: 'geographic', metresPerUnit: 1, radius, epsg, geoKeys };

  const unit = unitOfCode(geoKeys[GEO_KEY.linearUnit]) ?? (measureOf(geoKeys, GEO_KEY.linearUnitSize) || undefined);
  const wkt = citation.map((text) => /ESRI PE String = (\w+\[.*)/s.exec(text)?.[1]).find(Boolean);
  const listed = epsg ? await crsOfEpsg(epsg) : undefined;
  if (listed && Math.abs(listed.metresPerUnit / (unit ?? listed.metresPerUnit) - 1) < 1e-4)
    return { ...listed, geoKeys };
  if (wkt) return { ...crsOfWkt(wkt), geoKeys };
  if (citation.some((text) => /pseudo.mercator|web.mercator/i.test(text))) return WEB_MERCATOR;
  if (model === 1 || epsg)
    return { kind: 'projected', metresPerUnit: unit ?? 1, ...(await lookUp(geoKeys)), name, geoKeys };
  return unit ? { ...LOCAL, metresPerUnit: unit } : undefined;
}
