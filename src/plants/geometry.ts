import type { PlantDescription } from './description.js';
import type { PlantInfo } from './info.js';
import { sweepBoulder } from './mesh/boulder.js';
import type { PlantGeometry } from './mesh/buffers.js';
import { sweepCards } from './mesh/cards.js';
import { layOut, type MeshLayout } from './mesh/layout.js';
import { sweepBlade, sweepTube } from './mesh/sweep.js';
import { sweepTimber } from './mesh/timber.js';
import { writeWindWeights } from './mesh/wind-weights.js';

const reusable = new WeakMap<PlantGeometry, { readonly layout: MeshLayout; readonly info: PlantInfo }>();

function sweep(description: PlantDescription, layout: MeshLayout, geometry: PlantGeometry): void {
  for (let place = 0; place < layout.organs.length; place++) {
    const index = layout.organs[place];
    const first = layout.firstVertices[place];
    const { skin, stations } = description.info.organs[index];
    const { shape } = skin;
    if (stations) sweepTimber(description, index, geometry, first);
    else if (shape === 'tube') sweepTube(description, index, geometry, first);
    else if (shape === 'blade') sweepBlade(description, index, geometry, first);
    else sweepBoulder(description, index, geometry, first);
  }
  if (layout.cards.length > 0) sweepCards(description, layout.cards, geometry, layout.firstCardVertex);
}

function freshGeometry(description: PlantDescription, trim: boolean): PlantGeometry {
  const { layout, geometry } = layOut(description, trim);
  sweep(description, layout, geometry);
  writeWindWeights(description, layout, geometry);
  if (!trim) reusable.set(geometry, { layout, info: description.info });
  return geometry;
}

/**
 * Stage 6. Parts that have not grown yet are there with no size, so the arrays keep their lengths for life.
 * Given `into`, an earlier result for the same seed and level of detail, it rewrites that one's positions, normals
 * and colours, and allocates nothing.
 *
 * @example
 * ```ts
 * import { buildGeometry, currentInfo, describePlant, makeSeed } from 'verdure/plants';
 *
 * const { positions } = buildGeometry(describePlant(currentInfo(makeSeed('tulip'))));
 * console.log(positions.length / 3, 'vertices');
 * ```
 */
export function buildGeometry(description: PlantDescription, into?: PlantGeometry): PlantGeometry {
  const earlier = into && reusable.get(into);
  if (!earlier || earlier.info.seed !== description.info.seed || earlier.info.lod !== description.info.lod) {
    return freshGeometry(description, false);
  }
  sweep(description, earlier.layout, into);
  return into;
}

/** Geometry for one moment only, without the parts that have no size then. */
export function buildStillGeometry(description: PlantDescription): PlantGeometry {
  return freshGeometry(description, true);
}
