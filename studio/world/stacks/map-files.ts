// Which picture of a PBR set is which, by the names that the texture libraries give them.
import { InputError } from 'verdure';

const KIND_WORDS = {
  albedo: /^(albedo|basecolou?r|colou?r|col|diffuse|diff|bc|d)$/,
  normal: /^(normal(gl|dx)?|nor|norm|nrm|n)$/,
  roughness: /^(roughness|rough|rgh|r)$/,
  occlusion: /^((ambient)?occlusion|ao|occ)$/,
  height: /^(height|displacement|disp|bump|h)$/,
} as const;

type Kind = keyof typeof KIND_WORDS;
export type MapNames = Partial<Record<Kind, string>> & { green?: 'down' };

export function isPicture(name: string): boolean {
  return /\.(png|jpe?g|tiff?)$/i.test(name);
}

function wordsOf(name: string): string[] {
  return name
    .replace(/\.\w+$/, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean);
}

/** The last word that names a kind counts, since `rough_plaster_diff` is a colour map. */
function kindOf(name: string): Kind | undefined {
  const kinds = Object.keys(KIND_WORDS) as Kind[];
  const [, ...later] = wordsOf(name);
  const words = later.length > 0 ? later : wordsOf(name);
  return words.map((word) => kinds.find((kind) => KIND_WORDS[kind].test(word))).findLast(Boolean);
}

function isDirectX(name: string): boolean {
  return /(^| )((normal)?dx|direct ?x)( |$)/.test(wordsOf(name).join(' '));
}

/** A material's `maps` for some files. A lone picture of no kind is the colour. `needsColour` refuses a set without one. */
export function mapsAmong(names: readonly string[], needsColour: boolean): MapNames {
  const pictures = names.filter(isPicture).toSorted((a, b) => Number(isDirectX(a)) - Number(isDirectX(b)));
  const maps: MapNames = {};
  for (const name of pictures) {
    const kind = kindOf(name) ?? (pictures.length === 1 ? 'albedo' : undefined);
    if (kind) maps[kind] ??= name;
  }
  if (Object.keys(maps).length === 0 || (needsColour && !maps.albedo))
    throw new InputError(
      'None of these is a colour map. Give a PNG, JPEG or TIFF with albedo, color or diffuse in its name.',
    );
  return maps.normal && isDirectX(maps.normal) ? { ...maps, green: 'down' } : maps;
}

/** A name for the material that a map belongs to. */
export function materialNameOf(file: string): string {
  const [first = 'material'] = wordsOf(file).filter((word) => word.length > 1 && !kindOf(word));
  return first.slice(0, 30);
}
