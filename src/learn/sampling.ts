import { didYouMean, InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { generateMaps, latentOf } from './dcgan/generator.js';
import { series } from './filters.js';
import type { Model, SeamlessModel } from './model.js';
import { EndlessGround } from './seamless/endless-ground.js';

/** By default, the model's first landform. */
export function landformIndex(model: SeamlessModel, name: string | undefined): number {
  const names = model.landforms.map((landform) => landform.name);
  const wanted = name?.normalize() ?? names[0];
  const index = names.includes(wanted)
    ? names.indexOf(wanted)
    : names.findIndex((own) => own.toLowerCase() === wanted.toLowerCase());
  if (index >= 0) return index;
  throw new InputError(`The model has no landform "${name}".${didYouMean(wanted, names)} It has: ${names.join(', ')}.`);
}

/** Separate square maps at the model's own cell size. The paper's network ignores `landform` and `side`. */
export function sampleMaps(model: Model, landform: number, count: number, side: number, seed: number): Grid[] {
  if (model.network === 'dcgan')
    return generateMaps(
      model,
      series(count).map((i) => latentOf(seed, i)),
    );
  const { cell } = model;
  const ground = new EndlessGround(model, { seed, landform, overlays: [], cell, origin: [0, 0], fineDetail: 0 });
  const across = Math.ceil(Math.sqrt(count));
  return series(count).map((i) => {
    const [west, north] = [i % across, Math.floor(i / across) + 1].map((place) => 2 * side * place);
    return {
      columns: side,
      rows: side,
      data: ground.sample({ spacing: cell, west, north, columns: side, rows: side }),
    };
  });
}
