// A download holds more than heights: notes, previews, quality layers and pictures of the relief.
import { didYouMean, InputError } from '../core/errors.js';
import { baseNameOf, extensionOf } from './paths.js';
import type { Raster } from './raster.js';
import { GDAL_EXTENSIONS, hasGroundName } from './recognise.js';

const MOST_TILES = 4096;
/** The layers that ASTER, ALOS, Copernicus, GEBCO and OpenTopography ship beside their heights. */
const OTHER_LAYER = /_(num|msk|stk|hem|edm|flm|wbm)\.tif$|_[st]id[_.]|^viz\./i;
/** What counts only if there is nothing else, the least likely first. */
const LESSER_KINDS = [['.txt', '.csv', '.tsv', '.bin'], ['.png', '.jpg', '.jpeg'], ['.vrt'], GDAL_EXTENSIONS];

function unlessAll<Item>(items: readonly Item[], isLesser: (item: Item) => boolean): Item[] {
  return items.every(isLesser) ? [...items] : items.filter((item) => !isLesser(item));
}

/** The tiles among the files of a folder or archive, or the one that `member` names. */
export function tilesAmong(paths: readonly string[], member?: string): string[] {
  if (member) {
    const named = paths.filter((path) => path.toLowerCase().endsWith(`/${member.replaceAll('\\', '/').toLowerCase()}`));
    if (named.length > 0) return named;
    throw new InputError(`it holds no file called ${member}.${didYouMean(member, paths.map(baseNameOf))}`);
  }
  let tiles = paths.filter((path) => hasGroundName(path) && !baseNameOf(path).startsWith('.'));
  for (const kind of LESSER_KINDS) tiles = unlessAll(tiles, (path) => kind.includes(extensionOf(path)));
  tiles = unlessAll(tiles, (path) => OTHER_LAYER.test(baseNameOf(path)));
  if (tiles.length === 0) throw new InputError('it holds no elevation file or heightmap');
  if (tiles.length > MOST_TILES) throw new InputError(`it holds ${tiles.length} tiles, and the limit is ${MOST_TILES}`);
  return tiles;
}

/** Leaves out any 8-bit layer that covers the same ground as a deeper one, whatever it is called. */
export function withoutOtherLayers<Tile extends Raster>(tiles: readonly Tile[]): Tile[] {
  const isShallow = ({ sampleType, encoding }: Raster): boolean => sampleType.endsWith('int8') && !encoding;
  const groundOf = ({ frame, columns, rows }: Raster): string =>
    String([frame?.west, frame?.north, frame?.stepX, columns, rows]);
  const covered = new Set(tiles.filter((tile) => tile.frame && !isShallow(tile)).map(groundOf));
  return tiles.filter((tile) => !(isShallow(tile) && covered.has(groundOf(tile))));
}
