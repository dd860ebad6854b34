import type { Grid } from '../core/grid.js';
import { chooseRegion } from './crop.js';
import type { GroundOptions } from './ground-options.js';
import { asLevelsIfStretched, chooseHeightRule, fullScaleOf } from './height-rule.js';
import { checkRegion } from './load-ground.js';
import { type FormatHost, withRaster } from './open.js';
import { markVoids, totalsOf } from './values.js';

/** A picture as it was stored, with no repair. */
export interface MaskPicture {
  /** The heights that its levels would stand for. */
  readonly grid: Grid;
  /** Those of black and of white. */
  readonly fullRange: readonly [number, number];
}

/** Reads a picture as a mask, in which transparent is black. Gives null for a file of heights. */
export function loadMask(options: GroundOptions, host: FormatHost): Promise<MaskPicture | null> {
  return withRaster(options.path, { ...options, isMask: true }, host, async (opened) => {
    const { region } = await chooseRegion(opened, options);
    checkRegion(region, opened);
    const data = await opened.read(region);
    markVoids(data, options.nodata);
    const { min, max, count } = totalsOf(data);
    const range = count > 0 ? ([min, max] as const) : ([0, 0] as const);
    const raster = asLevelsIfStretched(opened, range);
    // A float picture of one grey has no range to tell it by.
    const white = fullScaleOf(raster, range[0] === range[1] ? [0, range[1] || 1] : range);
    if (!white) return null;
    const { scale, offset } = chooseHeightRule({ ...raster, white }, range, options);
    for (let i = 0; i < data.length; i++) data[i] = (data[i] || 0) * scale + offset;
    const [dark, light] = [offset, white * scale + offset].map(Math.fround).sort((a, b) => a - b);
    return { grid: { columns: region.columns, rows: region.rows, data }, fullRange: [dark, light] };
  });
}
