import type { Window } from '../core/window.js';
import { type PngLayout, type PngStrip, pngHead, pngTail, worldFileText } from '../formats/png-writer.js';
import { type TiffLayout, tiffHead, tiffHeadLength } from '../formats/tiff-writer.js';
import { type Output, writeOutput } from './output.js';

/** A raster that is written strip by strip, from north to south. */
export interface RasterFile<Strip> {
  add(strip: Strip): Promise<void>;
  finish(): Promise<void>;
}

export function tiffOriginOf({ west, north, spacing }: Window): Pick<TiffLayout, 'west' | 'north' | 'cellSize'> {
  return { west: west * spacing, north: north * spacing, cellSize: [spacing, spacing] };
}

/** A world file beside the picture gives GIS programs its spacing. */
export async function startPng(
  output: Output,
  name: string,
  window: Window,
  format: Pick<PngLayout, 'channels' | 'depth'>,
): Promise<RasterFile<PngStrip>> {
  await writeOutput(output, `${name}.pgw`, worldFileText(tiffOriginOf(window)));
  const file = await output.create(`${name}.png`);
  await file.write(pngHead({ ...window, ...format }));
  const sums: Pick<PngStrip, 'adler' | 'length'>[] = [];
  return {
    add({ bytes, adler, length }: PngStrip): Promise<void> {
      sums.push({ adler, length });
      return file.write(bytes);
    },
    async finish(): Promise<void> {
      await file.write(pngTail(sums));
      await file.close();
    },
  };
}

export async function startTiff(output: Output, name: string, layout: TiffLayout): Promise<RasterFile<Uint8Array>> {
  const file = await output.create(`${name}.tif`);
  await file.write(new Uint8Array(tiffHeadLength(layout)));
  const lengths: number[] = [];
  return {
    add(strip: Uint8Array): Promise<void> {
      lengths.push(strip.length);
      return file.write(strip);
    },
    async finish(): Promise<void> {
      await file.write(tiffHead(layout, lengths), 0);
      await file.close();
    },
  };
}
