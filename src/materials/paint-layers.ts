import * as z from 'zod';
import { fileNames } from '../core/file-names.js';
import { fold } from '../core/text.js';

/** The materials of a recipe that names none, in their order. */
export const PAINT_LAYERS = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'rock', 'snow'] as const;

/** The name of a default material. */
export type PaintLayer = (typeof PAINT_LAYERS)[number];

/** With the defaults that are switched on. */
export const MAX_MATERIALS: number = 32;
/** What a road, a site or a splat's channel takes for no paint. */
export const NO_MATERIAL = 'none';

/** A key or a value that names a material. The recipe's check then finds it among the recipe's own. */
export const materialName = z.string().min(1).max(200).meta({ title: 'material', control: 'material' });

/** The place of a name in a list of materials, whatever its case; -1 if it has none. */
export function findMaterial(names: readonly string[], name: string): number {
  const wanted = fold(name);
  return names.findIndex((known) => fold(known) === wanted);
}

export function namesOf(materials: readonly { readonly name: string }[]): string[] {
  return materials.map(({ name }) => name);
}

/** Those that are no defaults. */
export function ownMaterials(names: readonly string[]): string[] {
  return names.filter((name) => findMaterial(PAINT_LAYERS, name) < 0);
}

/** The materials' files, without an extension. A name of ASCII letters, digits, `-` and `_` is its own. */
export function layerFiles(materials: readonly { readonly name: string }[]): string[] {
  const names = namesOf(materials);
  const plain = names.filter((name) => /^[\w-]+$/.test(name));
  const order = [...new Set([...plain, ...names])];
  const safe = fileNames(order);
  return names.map((name) => (plain.includes(name) ? name : safe[order.indexOf(name)]));
}
