// The `tiles` target in a tiled build. Its deepest zooms are made in blocks, and each zoom above from the files below it.
import { clamp, log } from '../../core/maths.js';
import type { Region } from '../../formats/raster.js';
import type { Tiler } from '../tiling.js';
import type { ExportContext } from './export-context.js';
import { MOST_BLOCK_DEPTH, type PyramidBlock, pyramidBlockJob } from './pyramid-block.js';
import { addressesUnder, childrenOf, type Placing, partUnder } from './pyramid-walk.js';
import type { Coding } from './surface.js';
import { boxOfPart } from './target-tile.js';
import { filesOf, floorOf, joinedTileJob, TILE_PIXELS } from './tile-pyramid.js';
import { checkTileCount, WATER_SHARE, waterOf } from './tiled.js';
import type { TargetWater } from './water-mesh.js';

export async function writeTiledPyramids(
  exportContext: ExportContext,
  tiler: Tiler,
  placing: Placing,
  coding: Coding,
): Promise<{ water: TargetWater; folders: string[] }> {
  const { targetGrid, minZoom } = placing;
  const [spacing] = targetGrid.spacing;
  const depth = clamp(Math.round(log(tiler.cells / TILE_PIXELS) / Math.LN2), 0, MOST_BLOCK_DEPTH);
  const blockZoom = Math.max(minZoom, placing.zoom - depth);
  const addresses = [...addressesUnder(placing, [0, 0, 0])].filter(([zoom]) => zoom <= blockZoom);
  const roots = addresses.filter(([zoom]) => zoom === blockZoom).sort((a, b) => a[2] - b[2] || a[1] - b[1]);
  checkTileCount(exportContext, roots.length);
  // In tiles of the deepest zoom, each of which costs about what a joined one does.
  const blockWork = roots.length << (2 * (placing.zoom - blockZoom));
  const work = blockWork + addresses.length - roots.length;
  let done = 0;
  const stage = (amount: number): ((share: number) => void) => {
    const from = done;
    done += amount;
    return (share): void => exportContext.progress(((1 - WATER_SHARE) * (from + share * amount)) / work);
  };

  const blocks = roots.map((root) => {
    const name = `x${root[1] - roots[0][1]}_y${root[2] - roots[0][2]}`;
    const params: PyramidBlock = { name, roster: exportContext.sharedAssets.flora.roster, placing, root, coding };
    const bounds = boxOfPart(targetGrid, partUnder(placing, root) as Region, exportContext.size);
    return { id: `tiles/${name}`, bounds, spacing, params };
  });
  await tiler.make(pyramidBlockJob, blocks, stage(blockWork));
  const layerCount = exportContext.terrain.materials.length;
  const floor = floorOf(exportContext.terrain, coding);
  for (let zoom = blockZoom - 1; zoom >= minZoom; zoom--) {
    const tasks = addresses
      .filter((address) => address[0] === zoom)
      .map((address) => {
        const children = childrenOf(placing, address);
        const sources = children.flatMap((child) => filesOf(child, layerCount)).map((file) => `tiles/${file}`);
        return { id: `tiles/${address.join('/')}`, sources, params: { address, children, floor, layerCount } };
      });
    await tiler.derive(joinedTileJob, tasks, stage(tasks.length));
  }
  return { water: await waterOf(exportContext, spacing), folders: blocks.map(({ params }) => `${params.name}/`) };
}
