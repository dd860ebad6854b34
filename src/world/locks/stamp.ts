import { fingerprintOf, fingerprintOfSamples } from '../../core/fingerprint.js';
import { VERSION } from '../../core/generated/release.js';
import { type Box, boxOf, shared } from '../../core/geometry.js';
import { powerOfTwo } from '../../core/maths.js';
import { partIn, windowOn } from '../../core/window.js';
import type { ShapedTerrain } from '../terrain.js';
import { surveyOf } from '../window/window-pass.js';

// Stored recipes hold stamps, so which samples are read, and how they are hashed, must never change.
const MOST_CELLS = 128;
const FINE_CELLS = 32;
const FINE_LEVEL = 3;

/** The release, and a fingerprint of an area's ground and water: all of it coarsely, and its middle in detail. */
export function stampOf(terrain: ShapedTerrain, area: Box): string {
  const { size, relief, infrastructure } = terrain;
  const box = shared(area, [0, 0, ...size]) ?? area;
  // The output's resolution and the plinths of buildings have no say.
  const bare = {
    ...terrain,
    widestBeds: relief.spacing,
    infrastructure: infrastructure && { sites: infrastructure.sites, ways: infrastructure.ways },
  };
  const fine = relief.spacing / powerOfTwo(FINE_LEVEL);
  let coarse = fine;
  while (Math.max(box[2] - box[0], box[3] - box[1]) > MOST_CELLS * coarse) coarse *= 2;
  const middle = boxOf([[(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]], (FINE_CELLS * fine) / 2);
  const prints = [windowOn(box, coarse), windowOn(middle, fine)].flatMap((window) => {
    const { heights, water } = surveyOf(bare, partIn(window, box) ?? window);
    return [heights, water].map(fingerprintOfSamples);
  });
  return `${VERSION}/${fingerprintOf(prints).slice(0, 12)}`;
}

/** Whether two stamps are of the same ground, whichever releases made it. */
export function isSameStamp(one: string, other: string): boolean {
  return one.split('/')[1] === other.split('/')[1];
}
