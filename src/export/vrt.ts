import type { Window } from '../core/window.js';
import type { GridTile } from './tiling.js';

export interface VrtLayer {
  /** The folder of its tiles, from the folder of the VRT, and their extension. Neither holds a sign that XML would read. */
  readonly folder: string;
  readonly extension: 'tif' | 'png';
  readonly type: 'Float32' | 'UInt16' | 'Byte';
  readonly bands: number;
  readonly nodata?: 'nan';
}

/** GDAL's virtual raster: tiles as one map. Giving each tile's shape lets GDAL leave it closed until it is read. */
export function vrtText(
  whole: Window,
  tiles: readonly GridTile[],
  { folder, extension, type, bands, nodata }: VrtLayer,
): string {
  const { spacing } = whole;
  const source = ({ name, window: { west, north, columns, rows } }: GridTile, band: number): string =>
    `<SimpleSource><SourceFilename relativeToVRT="1">${folder}/${name}.${extension}</SourceFilename><SourceBand>${band}</SourceBand>` +
    `<SourceProperties RasterXSize="${columns}" RasterYSize="${rows}" DataType="${type}" BlockXSize="${columns}" BlockYSize="1"/>` +
    `<SrcRect xOff="0" yOff="0" xSize="${columns}" ySize="${rows}"/>` +
    `<DstRect xOff="${west - whole.west}" yOff="${whole.north - north}" xSize="${columns}" ySize="${rows}"/></SimpleSource>`;
  const band = (number: number): string[] => [
    `<VRTRasterBand dataType="${type}" band="${number}">`,
    ...(nodata ? [`<NoDataValue>${nodata}</NoDataValue>`] : []),
    ...tiles.map((tile) => source(tile, number)),
    '</VRTRasterBand>',
  ];
  return [
    `<VRTDataset rasterXSize="${whole.columns}" rasterYSize="${whole.rows}">`,
    `<GeoTransform>${[(whole.west - 0.5) * spacing, spacing, 0, (whole.north + 0.5) * spacing, 0, -spacing].join(', ')}</GeoTransform>`,
    ...Array.from({ length: bands }, (_, index) => band(index + 1)).flat(),
    '</VRTDataset>\n',
  ].join('\n');
}
