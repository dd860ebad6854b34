// GDAL keeps what a format has no place for as a little XML: in a TIFF tag, or in NAME.aux.xml beside the file.
import { METRES_PER_UNIT } from './crs.js';
import type { HeightRule } from './raster.js';

const ENTITIES: Readonly<Record<string, string>> = { '&quot;': '"', '&lt;': '<', '&gt;': '>', '&amp;': '&' };
const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(us.*f(oo|ee)?t|f(oo|ee)?t.?us)$/i, METRES_PER_UNIT['us-feet']],
  [/^(ft|f(oo|ee)t|international f(oo|ee)t)$/i, METRES_PER_UNIT.feet],
  [/^(m|met(re|er)s?)$/i, 1],
  [/^(dm|decimet(re|er)s?)$/i, 0.1],
  [/^(cm|centimet(re|er)s?)$/i, 0.01],
  [/^(km|kilomet(re|er)s?)$/i, 1000],
];

export function unescaped(xml: string): string {
  return xml.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
}

export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** The text of the first element with this name or role. */
export function itemOf(xml: string, name: string): string | undefined {
  const match = new RegExp(`<(?:${name}(?: [^<>]{0,200})?|Item [^<>]{0,200}role="${name}")>([^<]*)<`, 'i').exec(xml);
  return match ? unescaped(match[1].trim()) : undefined;
}

export function element(name: string, text: string | number): string {
  return `<${name}>${escaped(String(text))}</${name}>`;
}

/** The band's scale, offset and unit, if any is given. `metresPerUnit` is known from elsewhere, and negative for depths. */
export function heightRuleOf(xml: string, metresPerUnit?: number): HeightRule | undefined {
  const unitName = (itemOf(xml, 'UnitType') ?? '').slice(0, 40);
  const unit = UNITS.find(([pattern]) => pattern.test(unitName))?.[1] ?? (metresPerUnit && Math.abs(metresPerUnit));
  const scale = Number(itemOf(xml, 'Scale')) || 1;
  const offset = Number(itemOf(xml, 'Offset')) || 0;
  if (unit === undefined && scale === 1 && offset === 0) return undefined;
  return {
    scale: scale * (unit ?? 1),
    offset: offset * (unit ?? 1),
    ...((metresPerUnit ?? 1) < 0 && { depths: true }),
  };
}
