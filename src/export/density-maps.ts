import { fileNames } from '../core/file-names.js';
import type { Codecs } from '../core/host.js';
import type { Job, Pool } from '../core/pool.js';
import { stripsOf, type Window } from '../core/window.js';
import { encodePngStrip, type PngStrip } from '../formats/png-writer.js';
import { densityMaps, peakDensities } from '../scatter/density.js';
import type { Rules } from '../scatter/rules.js';
import type { Terrain } from '../world/terrain.js';
import type { Output } from './output.js';
import { startPng } from './raster-files.js';
import { threadPlacer } from './thread-placer.js';

const FORMAT = { channels: 1, depth: 8 } as const;
const STRIP_ROWS = 130;

function classOfEach({ assets }: Rules): number[] {
  return assets.map((asset) => asset.class);
}

/** Each class's density file, and the instances a hectare that 255 stands for in it. */
export function densityFiles(rules: Rules): { file: string; peak: number }[] {
  const peaks = peakDensities(rules, classOfEach(rules), rules.classes.length);
  return fileNames(rules.classes.map(({ name }) => name)).map((stem, index) => ({
    file: `density/${stem}`,
    peak: peaks[index],
  }));
}

export const densityJob: Job<{ terrain: Terrain; strip: Window }, PngStrip[]> = {
  name: 'density',
  run({ terrain, strip }, codecs: Codecs): PngStrip[] {
    const { rules } = terrain.scatter;
    const maps = densityMaps(threadPlacer(terrain), strip, classOfEach(rules), rules.classes.length);
    return densityFiles(rules).map(({ peak }, index) => {
      const [densities, bytes] = [maps[index], new Uint8Array(maps[index].length)];
      for (let i = 0; i < bytes.length; i++) bytes[i] = (255 * densities[i]) / peak + 0.5;
      return encodePngStrip(bytes, { ...strip, ...FORMAT }, codecs);
    });
  },
};

export async function writeDensityMaps(
  output: Output,
  window: Window,
  terrain: Terrain,
  pool: Pool,
  progress: (share: number) => void,
): Promise<void> {
  const files = [];
  for (const { file } of densityFiles(terrain.scatter.rules)) files.push(await startPng(output, file, window, FORMAT));
  const strips = files.length > 0 ? stripsOf(window, STRIP_ROWS) : [];
  let done = 0;
  for await (const encoded of pool.stream(
    densityJob,
    strips.map((strip) => ({ terrain, strip })),
  )) {
    await Promise.all(files.map((file, index) => file.add(encoded[index])));
    progress(++done / strips.length);
  }
  for (const file of files) await file.finish();
}
