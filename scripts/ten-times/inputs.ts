// Large inputs, written to the current folder. Each function gives the name of its file.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';

export function many<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function json(name: string, value: object): string {
  writeFileSync(`${name}.json`, JSON.stringify(value));
  return `${name}.json`;
}

export function ridges(side: number): string {
  const name = `ridges_${side}x${side}.r16`;
  const across = Float32Array.from({ length: side }, (_, x) => Math.abs(Math.sin(x / 47) + 0.3 * Math.sin(x / 7.3)));
  for (let y = existsSync(name) ? side : 0; y < side; y++) {
    const shift = Math.round(40 + 40 * Math.sin(y / 61));
    const row = new Uint16Array(side).map((_, x) => 9000 + 20_000 * across[(x + shift) % side] * (0.5 + across[y] / 2));
    appendFileSync(name, new Uint8Array(row.buffer));
  }
  return name;
}

/** A scan of rows of dishes, each in a square of `side` pixels. */
export async function dishes(across: number, down: number, side: number): Promise<string> {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${side}" height="${side}" viewBox="0 0 100 100">
    <rect width="100" height="100" fill="#111"/>
    <circle cx="50" cy="50" r="45" fill="#2a2622" stroke="#999" stroke-width="1.5"/>
    <circle cx="38" cy="44" r="7" fill="#dcb"/><circle cx="63" cy="62" r="4" fill="#c63"/></svg>`;
  const input = await sharp(Buffer.from(svg)).png().toBuffer();
  await sharp(input)
    .extend({ right: (across - 1) * side, bottom: (down - 1) * side, extendWith: 'repeat' })
    .toFile('dishes.jpg');
  return 'dishes.jpg';
}
