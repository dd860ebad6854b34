// A server's plot as a picture that a recipe can name. Its scans may be huge or gone, but its heights are always there.

import type { GrowHouse } from 'verdure/culture';
import { encodePng, lerp, portableCodecs, SIMULATED_NOTE, utf8 } from 'verdure/internal';

const WHITE = 0xffff;

/** The plot's heights at a time in frames, as a 16-bit PNG that says whether it is simulated. */
export async function heightPicture(house: GrowHouse, plot: string, time: number): Promise<Blob> {
  const [{ simulated }, { columns, rows, data }, after] = await Promise.all([
    house.facts(),
    house.heights(plot, Math.floor(time)),
    house.heights(plot, Math.ceil(time)),
  ]);
  const levels = Uint16Array.from(data, (height, i) => Math.round(WHITE * lerp(height, after.data[i], time % 1)));
  const text = simulated ? utf8(SIMULATED_NOTE) : undefined;
  return new Blob([encodePng(levels, { columns, rows, channels: 1, depth: 16, text }, portableCodecs) as BlobPart]);
}
