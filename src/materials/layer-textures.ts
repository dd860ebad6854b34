import { InputError } from '../core/errors.js';
import { random } from '../core/hash.js';
import { cos, sin, smoothstep, TAU } from '../core/maths.js';
import { mixColours } from '../plants/colour.js';
import { cellularNoise, cloud, noise } from '../plants/noise.js';
import type { PaintLayer } from './paint-layers.js';
import { type MarkShape, TextureCanvas } from './texture-canvas.js';

/** A paint layer's material. Both pictures are RGBA, row by row from the top, and tile without a seam. */
export interface LayerTexture {
  readonly size: number;
  /** The side of one tile on the ground. */
  readonly metres: number;
  /** sRGB, with the surface's height in the alpha, for blending layers. */
  readonly colour: Uint8Array;
  /** Green points to the top, as OpenGL has it. */
  readonly normal: Uint8Array;
  readonly roughness: number;
}

const pebble: MarkShape = (along, across, variety, out) => {
  const lumps = 0.75 + 0.7 * noise(0.5 + along / 2, 0.5 + across / 2, 3, 3, Math.floor(40 * variety));
  const left = 1 - (along * along + across * across) * Math.max(1, lumps * lumps);
  if (left <= 0) return false;
  out[0] = Math.sqrt(left);
  out[1] = 0.62 + 0.3 * out[0] + 0.1 * lumps;
  return true;
};

const blade: MarkShape = (along, across, _, out) => {
  out[0] = 0.5 + along / 2;
  out[1] = 0.72 + 0.42 * out[0];
  return Math.abs(across) < 1.25 - out[0] * out[0];
};

const leaf: MarkShape = (along, across, variety, out) => {
  out[0] = 0.5 + 0.3 * across * across + 0.2 * along * (2 * variety - 1);
  out[1] = (across > 0 ? 1.05 : 0.88) - (Math.abs(across) < 0.12 ? 0.15 : 0);
  return Math.abs(across) < (1 - along * along) * (1 - 0.25 * along);
};

const grain = (at: number, strength: number): number => 1 + strength * (random(3, at) - 0.5);

function stones(
  plate: TextureCanvas,
  count: number,
  least: number,
  most: number,
  foot: number,
  tones: [number, number],
): void {
  plate.strew(count, pebble, () => {
    const share = plate.draw() * plate.draw();
    const length = least + (most - least) * share;
    const colour = mixColours(mixColours(...tones, plate.draw()), 0x93795c, 0.6 * plate.draw() * plate.draw());
    return { length, width: length * plate.draw(0.6, 0.95), foot, top: foot + 0.25 + 0.5 * share, colour };
  });
}

function sand(plate: TextureCanvas): void {
  plate.each((at, u, v) => {
    const ripple = sin(TAU * (13 * v + 2 * u + 2.6 * cloud(u, v, 4, 3)));
    const height = 0.25 + 0.16 * ripple * noise(u, v, 3, 4, 5) + 0.3 * noise(u, v, 5, 5, 7);
    plate.put(at, height, mixColours(0xc4aa7c, 0xd9c69c, height + 0.2), grain(at, 0.09));
  });
  stones(plate, 90, 0.008, 0.03, 0.3, [0x8a7a62, 0xe4dcc8]);
}

function dirt(plate: TextureCanvas): void {
  plate.each((at, u, v) => {
    const [broad, clods] = [cloud(u, v, 5, 5), cloud(u, v, 36, 36, 3)];
    const seam = cellularNoise(u + 0.03 * clods, v + 0.04 * broad, 14, 14).edge;
    const crack = smoothstep(0.06, 0, seam) * smoothstep(0.45, 0.7, broad);
    const colour = mixColours(0x7a5f43, 0xa1845e, 0.7 * broad + 0.4 * clods - 0.05);
    plate.put(at, 0.1 + 0.2 * broad + 0.3 * clods - 0.15 * crack, colour, grain(at, 0.14) - 0.22 * crack);
  });
  stones(plate, 900, 0.012, 0.09, 0.25, [0x6e6152, 0xa89a84]);
}

function grass(plate: TextureCanvas): void {
  plate.each((at, u, v) => plate.put(at, 0.1, mixColours(0x34451c, 0x4c5426, cloud(u, v, 9, 9)), grain(at, 0.3)));
  plate.strew(26_000, blade, (u, v) => {
    const green = mixColours(0x54742f, 0x809644, plate.draw(-0.3, 0.3) + noise(u, v, 7, 7, 2));
    const colour = plate.draw() < 0.07 ? 0xa39c5c : green;
    const top = plate.draw(0.3, 0.6) + 0.4 * noise(u, v, 14, 14, 4);
    return { length: plate.draw(0.05, 0.13), width: 0.008, foot: 0.12, top, colour };
  });
}

function scrub(plate: TextureCanvas): void {
  plate.each((at, u, v) => {
    const clods = cloud(u, v, 20, 20, 1);
    plate.put(at, 0.3 * clods, mixColours(0x6c603e, 0x93825a, clods), grain(at, 0.2));
  });
  stones(plate, 260, 0.015, 0.08, 0.1, [0x77705f, 0xa8a08c]);
  for (let tuft = 0; tuft < 520; tuft++) {
    const [u, v, reach] = [plate.draw(), plate.draw(), plate.draw(0.06, 0.2)];
    const tone = mixColours(0x66753c, 0xaaa062, plate.draw());
    for (let stalk = 0; stalk < 42; stalk++) {
      const [angle, length] = [plate.draw(0, TAU), reach * plate.draw(0.4, 1)];
      const out = (0.6 * length) / plate.metres;
      const colour = mixColours(tone, 0xb5ab74, plate.draw(0, 0.4));
      const mark = { length, width: 0.009, foot: 0.3 + 2 * reach, top: plate.draw(0.3, 0.9), colour };
      plate.stamp(blade, mark, u + out * cos(angle), v + out * sin(angle), angle);
    }
  }
}

function forest(plate: TextureCanvas): void {
  const moss = (u: number, v: number): number => smoothstep(0.48, 0.64, cloud(u, v, 8, 8, 6));
  plate.each((at, u, v) => {
    const [mossy, fine] = [moss(u, v), cloud(u, v, 48, 48, 2)];
    const colour = mixColours(mixColours(0x2c2216, 0x4a3a25, fine), mixColours(0x333f1c, 0x5c6c2e, fine), mossy);
    plate.put(at, 0.15 * fine + mossy * (0.2 + 0.35 * fine), colour, grain(at, 0.3));
  });
  plate.strew(5000, blade, () => {
    const colour = mixColours(0x54402a, 0x866842, plate.draw());
    return { length: plate.draw(0.04, 0.08), width: 0.005, foot: 0.2, top: 0.36, colour };
  });
  plate.strew(4600, leaf, (u, v) => {
    if (plate.draw() < 0.9 * moss(u, v)) return undefined;
    const [length, foot] = [plate.draw(0.05, 0.1), plate.draw(0.1, 0.6)];
    const colour = mixColours(0x42301c, plate.draw() < 0.3 ? 0x8a5a2e : 0x8c7444, 1.5 * foot * plate.draw(0.5, 1));
    return { length, width: 0.6 * length, foot, top: foot + 0.3, colour };
  });
  plate.strew(60, blade, () => {
    const colour = mixColours(0x3a2e22, 0x70604c, plate.draw());
    return { length: plate.draw(0.12, 0.45), width: plate.draw(0.008, 0.016), foot: 0.65, top: 0.95, colour };
  });
}

function gravel(plate: TextureCanvas): void {
  plate.each((at, u, v) => plate.put(at, 0.05, mixColours(0x5e574b, 0x7a7264, cloud(u, v, 12, 12)), grain(at, 0.35)));
  stones(plate, 9000, 0.015, 0.06, 0, [0x7a766e, 0xaaa498]);
  stones(plate, 800, 0.05, 0.24, 0.22, [0x77756f, 0xb2ada2]);
}

function rock(plate: TextureCanvas): void {
  plate.each((at, u, v) => {
    const [bend, rough] = [cloud(u, v, 6, 6, 1), cloud(u, v, 40, 56, 4)];
    const [x, y] = [u + 0.07 * bend + 0.008 * rough, v + 0.05 * noise(u, v, 5, 3, 9) + 0.008 * rough];
    const { edge, value } = cellularNoise(x, y, 4, 7);
    const chip = cellularNoise(x, y, 13, 24);
    const open = smoothstep(0.45, 0.75, noise(u, v, 9, 9, 11));
    const crack =
      open * smoothstep(0.07, 0, edge) + 0.4 * smoothstep(0.55, 0.75, rough) * smoothstep(0.1, 0, chip.edge);
    const blocks = 0.45 * (value - 0.5) * Math.min(edge, 0.7) + 0.2 * (chip.value - 0.5) * chip.edge;
    const beds = noise(x, y, 2, 44, 3);
    const stone = mixColours(0x6f6b66, 0x9c9487, 0.3 * value + 0.2 * chip.value + 0.25 * beds + 0.3 * bend);
    const colour = mixColours(stone, 0x8d9070, 0.6 * smoothstep(0.62, 0.72, 0.5 * (rough + noise(u, v, 11, 11, 13))));
    const height = 0.25 + blocks + 0.3 * bend + 0.13 * rough + 0.08 * beds - 0.1 * crack;
    plate.put(at, height, colour, grain(at, 0.1) * (0.86 + 0.28 * rough - 0.4 * crack));
  });
}

function snow(plate: TextureCanvas): void {
  plate.each((at, u, v) => {
    const height = 0.75 * cloud(u + 0.1 * noise(u, v, 3, 3, 8), v, 4, 8) + 0.04 * noise(u + v, u - v, 40, 40, 3);
    plate.put(at, height, mixColours(0xe0e7f0, 0xf4f6fa, 1.3 * height), grain(at, 0.025));
  });
}

/** `relief` is the metres between a layer's lowest and highest points. */
const LAYERS: Record<
  PaintLayer,
  { paint(plate: TextureCanvas): void; metres: number; relief: number; roughness: number }
> = {
  sand: { paint: sand, metres: 4, relief: 0.06, roughness: 0.9 },
  dirt: { paint: dirt, metres: 4, relief: 0.05, roughness: 0.95 },
  grass: { paint: grass, metres: 2, relief: 0.012, roughness: 0.9 },
  scrub: { paint: scrub, metres: 4, relief: 0.025, roughness: 0.95 },
  forest: { paint: forest, metres: 2, relief: 0.02, roughness: 0.9 },
  gravel: { paint: gravel, metres: 4, relief: 0.06, roughness: 0.85 },
  rock: { paint: rock, metres: 16, relief: 0.7, roughness: 0.8 },
  snow: { paint: snow, metres: 8, relief: 0.2, roughness: 0.55 },
};

/** Paints a layer's tiling material, `size` pixels a side. */
export function layerTexture(layer: PaintLayer, size: number = 512): LayerTexture {
  if (!(size >= 16 && size <= 4096 && size === 1 << (31 - Math.clz32(size))))
    throw new InputError(`a texture's size must be a power of two from 16 to 4096, but is ${size}`);
  const { paint, metres, relief, roughness } = LAYERS[layer];
  const plate = new TextureCanvas(size, metres);
  paint(plate);
  return { size, metres, colour: plate.colourBytes(), normal: plate.normalBytes(relief), roughness };
}
