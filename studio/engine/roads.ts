import { channelsOf, clamp, forSamplesNear, forStretches, type Way, type Window } from 'verdure/internal';
import { tint } from './ramps.js';

/** Both in pixels. */
const LEAST_WIDTH = 2.6;
const CASING = 1.1;
const [DARK, PALE] = ['#33240f', '#ffe9b0'].map(channelsOf);
/** Between these widths in pixels the pale line fades, and the road's own paint shows. */
const FADING = [5, 12];

/** Draws roads as a road map does, pale within dark edges, since their true paint is lost in the ground from afar. */
export function drawRoads(pixels: Uint8Array, window: Window, ways: readonly Way[]): void {
  const roads = ways.filter(({ isRamp }) => !isRamp);
  if (roads.length === 0) return;
  const { spacing } = window;
  /** Pixels beyond the nearest road's edge, and how pale that road is drawn. */
  const beyond = new Float32Array(pixels.length / 4).fill(Infinity);
  const paleness = new Float32Array(beyond.length);
  for (const road of roads) {
    const half = Math.max(road.width / spacing, LEAST_WIDTH) / 2;
    const pale = clamp((FADING[1] - 2 * half) / (FADING[1] - FADING[0]), 0, 1);
    const reach = (half + CASING + 0.5) * spacing;
    forStretches(road, window, reach, (_, from, to) =>
      forSamplesNear(window, from, to, reach, (sample, away) => {
        if (away / spacing - half >= beyond[sample]) return;
        beyond[sample] = away / spacing - half;
        paleness[sample] = pale;
      }),
    );
  }
  for (let sample = 0; sample < beyond.length; sample++) {
    if (beyond[sample] === Infinity) continue;
    const inside = clamp(0.5 - beyond[sample], 0, 1);
    tint(pixels, sample, DARK, 0.8 * (clamp(CASING + 0.5 - beyond[sample], 0, 1) - inside));
    tint(pixels, sample, PALE, inside * paleness[sample]);
  }
}
