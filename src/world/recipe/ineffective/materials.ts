import { didYouMean } from '../../../core/errors.js';
import { findMaterial, PAINT_LAYERS } from '../../../materials/paint-layers.js';
import { MASK_KEYS } from '../../../materials/rules.js';
import { usesOfMaterials } from '../material-names.js';
import { paintEdits } from '../material-schema.js';
import type { CheckedRecipe } from '../recipe.js';
import { type IneffectiveKey, wholeEntry } from './finding.js';
import { inSource } from './sources.js';

export function inMaterials(recipe: CheckedRecipe): IneffectiveKey[] {
  const uses = [...usesOfMaterials(recipe)];
  const laid = uses.flatMap(([[key], name]) => (key === 'scatter' || key === 'output' ? [] : [name]));
  const off = Object.keys(recipe.materials).filter((name) => recipe.materials[name].enabled === false);
  const unpainted = uses.flatMap(([path, name]) =>
    findMaterial(off, name) < 0
      ? []
      : [{ path, reason: `"${name}" is switched off; set materials.${name}.enabled to true`, isSet: false }],
  );
  const own = [...paintEdits(recipe.materials)].flatMap(([name, edit]) => {
    const path = ['materials', name];
    const isLaid = findMaterial([...PAINT_LAYERS, ...laid], name) >= 0 || (edit.where ?? edit.also) !== undefined;
    const slip = didYouMean(name, PAINT_LAYERS).replace(/^ D(.*)\?$/, ' (d$1?)');
    return [
      ...wholeEntry(
        [
          ...path,
          ...Object.keys(edit)
            .filter((key) => key !== 'enabled')
            .slice(0, 1),
        ],
        !isLaid && `nothing paints "${name}"${slip}; give it a where, or name it in a road, a site or a biome's cover`,
      ),
      ...wholeEntry([...path, 'texture'], edit.maps && edit.texture && 'its maps replace the generated texture'),
      ...MASK_KEYS.flatMap((key) => inSource(edit[key], [...path, key], 'mask')),
    ];
  });
  return [...unpainted, ...own];
}
