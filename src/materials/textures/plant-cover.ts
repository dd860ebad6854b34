// Painters of ground that plants cover.
import { cos, sin, smoothstep, TAU } from '../../core/maths.js';
import { mixColours } from '../../plants/colour.js';
import type { TextureCanvas } from './canvas.js';
import { blade, chip, grain, leaf, strewStones, twig } from './marks.js';

/** Stalks that spread `reach` metres from one root. */
function tuft(plate: TextureCanvas, u: number, v: number, reach: number, stalks: number, tone: number): void {
  for (let stalk = 0; stalk < stalks; stalk++) {
    const [angle, length] = [plate.draw(0, TAU), reach * plate.draw(0.4, 1)];
    const out = (0.55 * length) / plate.metres;
    const colour = mixColours(tone, 0xb0a678, plate.draw() * plate.draw(0, 0.7));
    const mark = { length, width: plate.metres / 400, foot: 0.3 + 2 * reach, top: plate.draw(0.35, 0.95), colour };
    plate.stamp(blade, mark, u + out * cos(angle), v + out * sin(angle), angle);
  }
}

export function grass(plate: TextureCanvas): void {
  const [lush, clumps] = [plate.noise(6, 6, 0.6), plate.noise(13, 13, 0.4)];
  plate.each((at) => plate.put(at, 0.1, mixColours(0x3a4422, 0x544c30, 0.4 - 0.25 * lush[at]), grain(at, 0.4)));
  plate.strew(22_000, blade, (u, v) => {
    const at = plate.pixelAt(u, v);
    const green = mixColours(0x4e6a30, 0x7e8e48, plate.draw(0.1, 0.9) - 0.15 * lush[at]);
    const colour = plate.draw() < 0.13 - 0.05 * lush[at] ? 0x9c9262 : green;
    const top = plate.draw(0.3, 0.65) + 0.12 * clumps[at];
    return { length: plate.draw(0.04, 0.12), width: 0.006, foot: 0.12, top, colour };
  });
  for (let count = 0; count < 130; count++)
    tuft(plate, plate.draw(), plate.draw(), plate.draw(0.06, 0.14), 36, mixColours(0x4e6c32, 0x748842, plate.draw()));
}

export function scrub(plate: TextureCanvas): void {
  const [clods, thick] = [plate.noise(18, 18, 0.75), plate.noise(6, 6, 0.5)];
  plate.each((at) => {
    const colour = mixColours(0x6e6044, 0x948464, 0.5 + 0.16 * clods[at] - 0.15 * thick[at]);
    plate.put(at, 0.15 + 0.04 * clods[at], colour, grain(at, 0.22));
  });
  strewStones(plate, chip, { count: 3500, least: 0.015, most: 0.13, foot: 0.1, tones: [0x686256, 0xa8a08c] });
  plate.strew(7000, blade, () => ({
    length: plate.draw(0.05, 0.14),
    width: 0.007,
    foot: 0.2,
    top: 0.3,
    colour: 0xa0946a,
  }));
  for (let count = 0; count < 1000; count++) {
    const [u, v, reach] = [plate.draw(), plate.draw(), plate.draw(0.05, 0.18)];
    const tone = mixColours(0x55643a, 0x989058, plate.draw());
    if (thick[plate.pixelAt(u, v)] > plate.draw(-1.5, 1)) tuft(plate, u, v, reach, 38, tone);
  }
}

export function forest(plate: TextureCanvas): void {
  const [damp, fine] = [plate.noise(5, 5, 0.6), plate.noise(44, 44, 0.8)];
  plate.each((at) => {
    const [mossy, light] = [smoothstep(0.4, 1.2, damp[at]), 0.5 + 0.2 * fine[at]];
    const colour = mixColours(mixColours(0x30271c, 0x50422e, light), mixColours(0x3c4024, 0x5a6034, light), mossy);
    plate.put(at, 0.14 + 0.03 * fine[at] + mossy * (0.22 + 0.05 * fine[at]), colour, grain(at, 0.3));
  });
  plate.strew(9000, blade, () => {
    const colour = mixColours(0x483a2a, 0x7a684c, plate.draw());
    return { length: plate.draw(0.03, 0.07), width: 0.004, foot: 0.18, top: plate.draw(0.2, 0.45), colour };
  });
  plate.strew(6000, leaf, (u, v) => {
    if (damp[plate.pixelAt(u, v)] > plate.draw(-1.2, 1.3)) return undefined;
    const [length, foot] = [plate.draw(0.03, 0.08), plate.draw(0.1, 0.55)];
    // The deeper a leaf lies, the more it has rotted.
    const colour = mixColours(0x3e3224, plate.draw() < 0.3 ? 0x70543a : 0x7c6c4e, 1.7 * foot * plate.draw(0.4, 1));
    return { length, width: 0.6 * length, foot, top: foot + 0.3, colour };
  });
  plate.strew(130, twig, () => {
    const [length, colour] = [plate.draw(0.08, 0.45), mixColours(0x362e24, 0x7a7060, plate.draw())];
    return { length, width: 0.012 + 0.08 * length, foot: 0.5, top: 0.6 + 0.8 * length, colour };
  });
}

export function moss(plate: TextureCanvas): void {
  const [cushions, shoots, age] = [plate.noise(9, 9, 0.45), plate.noise(110, 110, 0.8), plate.noise(4, 4, 0.7)];
  plate.each((at) => {
    const rise = Math.sqrt(Math.abs(cushions[at]));
    const green = mixColours(0x34461f, 0x6a7e38, 0.1 + 0.4 * rise + 0.15 * shoots[at]);
    const colour = mixColours(green, 0x6c6238, 0.6 * smoothstep(0.3, 1.8, age[at]));
    plate.put(at, 0.15 + 0.42 * rise + 0.04 * shoots[at], colour, grain(at, 0.25));
  });
  plate.strew(400, blade, () => ({
    length: plate.draw(0.03, 0.07),
    width: 0.004,
    foot: 0.5,
    top: 0.7,
    colour: 0x7a6644,
  }));
}

const ROWS = 8;

export function crops(plate: TextureCanvas): void {
  const clods = plate.noise(30, 30, 0.7);
  plate.each((at, _, v) => {
    const height = 0.16 - 0.1 * cos(TAU * ROWS * v) + 0.03 * clods[at];
    plate.put(at, height, mixColours(0x5e5036, 0x827048, 0.5 + 0.2 * clods[at]), grain(at, 0.2));
  });
  for (let count = 0; count < 110 * ROWS; count++) {
    const v = ((count % ROWS) + plate.draw(0.4, 0.6)) / ROWS;
    tuft(plate, plate.draw(), v, plate.draw(0.12, 0.22), 26, mixColours(0x94944a, 0xb8ac5c, plate.draw()));
  }
}
