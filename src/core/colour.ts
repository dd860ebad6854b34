/** Red, green and blue, from 0 to 255. */
export type Channels = readonly [number, number, number];

/** Of a colour written as #rrggbb. */
export function channelsOf(colour: string): Channels {
  const packed = Number.parseInt(colour.slice(1), 16);
  return [packed >> 16, (packed >> 8) & 255, packed & 255];
}
