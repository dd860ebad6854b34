// Painters of sand, soil, stones and snow.
import { sin, smoothstep, TAU } from '../../core/maths.js';
import { mixColours } from '../../plants/colour.js';
import { cellularNoise, speck } from '../../plants/noise.js';
import type { TextureCanvas } from './canvas.js';
import { warped } from './fields.js';
import { chip, grain, pebble, strewStones, twig } from './marks.js';

export function sand(plate: TextureCanvas): void {
  const [bend, fork, swell] = [plate.noise(4, 3, 0.35), plate.noise(6, 7, 0.3), plate.noise(5, 5, 0.5)];
  const [dimples, drifts] = [plate.noise(30, 30, 0.7), plate.noise(4, 6, 0.6)];
  plate.each((at, u, v) => {
    // Two trains of ripples, one giving way to the other, make crests that fork and end.
    const [first, second] = [TAU * (23 * v + 3 * u + 0.5 * bend[at]), TAU * (27 * v - 2 * u + 0.6 * bend[at])];
    const share = smoothstep(-0.6, 0.6, fork[at]);
    const crests = share * sin(first + 0.5 * sin(first)) + (1 - share) * sin(second + 0.5 * sin(second));
    const ripple = crests * smoothstep(-1.2, 1, drifts[at]);
    const height = 0.4 + 0.075 * ripple + 0.1 * swell[at] + 0.022 * dimples[at];
    const colour = mixColours(0xbba47c, 0xd8c6a0, 0.55 + 0.08 * ripple + 0.12 * drifts[at] + 0.08 * dimples[at]);
    plate.put(at, height, colour, grain(at, 0.13));
  });
  strewStones(plate, pebble, { count: 900, least: 0.008, most: 0.05, foot: 0.34, tones: [0x5e5446, 0xe8e0cc] });
}

export function dirt(plate: TextureCanvas): void {
  const [broad, clods, drifts] = [plate.noise(5, 5, 0.6), plate.noise(26, 26, 0.72), plate.noise(6, 6, 0.5)];
  plate.each((at) => {
    const colour = mixColours(0x7a6148, 0xa08868, 0.5 + 0.14 * broad[at] + 0.11 * clods[at] - 0.1 * drifts[at]);
    plate.put(at, 0.26 + 0.05 * broad[at] + 0.035 * clods[at], colour, grain(at, 0.17));
  });
  const tones = [0x5c5044, 0xb0a28a] as const;
  strewStones(plate, chip, { count: 13_000, least: 0.012, most: 0.055, foot: 0.22, tones, drifts });
  strewStones(plate, chip, { count: 420, least: 0.04, most: 0.24, foot: 0.18, tones, drifts });
  plate.strew(70, twig, () => ({ length: plate.draw(0.08, 0.3), width: 0.03, foot: 0.3, top: 0.42, colour: 0x9c907a }));
}

export function gravel(plate: TextureCanvas): void {
  const [fines, drifts] = [plate.noise(12, 12, 0.8), plate.noise(5, 5, 0.5)];
  plate.each((at) =>
    plate.put(at, 0.08 + 0.02 * fines[at], mixColours(0x665e50, 0x847a68, 0.5 + 0.2 * fines[at]), grain(at, 0.35)),
  );
  const tones = [0x66635c, 0xaea89c] as const;
  strewStones(plate, chip, { count: 20_000, least: 0.018, most: 0.08, foot: 0.03, tones });
  strewStones(plate, pebble, { count: 1500, least: 0.03, most: 0.13, foot: 0.08, tones, drifts });
  strewStones(plate, chip, { count: 1200, least: 0.06, most: 0.4, foot: 0.1, tones, drifts });
}

export function snow(plate: TextureCanvas): void {
  const [right, down, crumbs] = [plate.noise(4, 4, 0.45), plate.noise(3, 5, 0.5), plate.noise(60, 60, 0.75)];
  const [drifts, crust] = [plate.noise(3, 5, 0.35), warped(plate.noise(4, 13, 0.5), right, down, 0.025)];
  plate.each((at) => {
    // The wind cuts a crust into low steps, and leaves the drifts smooth.
    const scoured = smoothstep(-0.6, 1, right[at]);
    const steps = smoothstep(-0.1, 0.25, crust[at]) + smoothstep(0.9, 1.15, crust[at]) + 0.7 * crust[at];
    const height = 0.45 + 0.13 * drifts[at] + 0.04 * scoured * steps + 0.0045 * crumbs[at];
    plate.put(at, height, mixColours(0xe2e8f0, 0xf4f6fa, height + 0.1 * crumbs[at]), grain(at, 0.03));
    plate.roughness[at] = 1 - 0.25 * scoured;
  });
}

export function mud(plate: TextureCanvas): void {
  const [lumps, crumbs] = [plate.noise(6, 6, 0.52), plate.noise(40, 40, 0.7)];
  plate.each((at) => {
    // Water stands level in the hollows.
    const dry = smoothstep(-0.75, 0.4, lumps[at]);
    const height = 0.35 + 0.16 * Math.max(-0.7, lumps[at]) + 0.025 * dry * crumbs[at];
    plate.put(at, height, mixColours(0x463a2e, 0x6c5a46, 0.7 * dry + 0.1 * dry * crumbs[at]), grain(at, 0.12 * dry));
    plate.roughness[at] = 0.25 + dry;
  });
  strewStones(plate, pebble, { count: 500, least: 0.015, most: 0.1, foot: 0.25, tones: [0x4c443a, 0x7c7262] });
}

export function clay(plate: TextureCanvas): void {
  const [right, down, dust] = [plate.noise(9, 9, 0.55), plate.noise(9, 9, 0.55), plate.noise(5, 5, 0.75)];
  plate.each((at, u, v) => {
    const [x, y] = [u + 0.006 * right[at], v + 0.006 * down[at]];
    const { edge, value } = cellularNoise(x, y, 13, 13);
    const hairline = smoothstep(0.07, 0, cellularNoise(x, y, 30, 30).edge) * smoothstep(-0.5, 1, dust[at]);
    const whole = smoothstep(0.015, 0.1 + 0.02 * dust[at], edge);
    // Each plate curls up at its rim as it dries.
    const height =
      whole * (0.7 + 0.1 * value + 0.18 * smoothstep(0.45, 0.1, edge)) - 0.12 * hairline + 0.015 * dust[at];
    const colour = mixColours(0xaa9274, 0xc4b094, 0.3 + 0.3 * value + 0.14 * dust[at]);
    plate.put(at, height, colour, grain(at, 0.07) * (0.5 + 0.5 * whole - 0.16 * hairline));
  });
}

const COURSES = 14;

export function cobbles(plate: TextureCanvas): void {
  const [right, down, wear] = [plate.noise(8, 8, 0.5), plate.noise(6, 8, 0.5), plate.noise(20, 20, 0.8)];
  plate.each((at, u, v) => {
    const y = COURSES * (v + 1) + 0.07 * down[at];
    const course = Math.floor(y) % COURSES;
    const count = 9 + Math.floor(4 * speck(course, 3));
    const x = count * (u + 1 + speck(course, 5)) + 0.07 * right[at];
    const [along, across, own] = [2 * (x % 1) - 1, 2 * (y % 1) - 1, speck(Math.floor(x) % count, course + 9)];
    const left = 0.72 - along * along * along * along - across * across * across * across;
    const stone = mixColours(mixColours(0x686662, 0x9a948a, own), 0x8c7660, 0.5 * speck(Math.floor(99 * own), 1));
    if (left <= 0) plate.put(at, 0.1 + 0.03 * wear[at], 0x564c3c, grain(at, 0.4));
    else plate.put(at, 0.1 + Math.sqrt(left) * (0.75 + 0.2 * own) + 0.02 * wear[at], stone, 1 + 0.06 * wear[at]);
    plate.roughness[at] = left <= 0 ? 1.3 : 1.1 - 0.4 * left;
  });
}

export function plain(plate: TextureCanvas): void {
  const tooth = plate.noise(16, 16, 0.8);
  plate.each((at) => plate.put(at, 0.5 + 0.1 * tooth[at], 0x8c8c8c, 1 + 0.012 * tooth[at]));
}
