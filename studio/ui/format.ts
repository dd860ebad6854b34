/** `temperate-forest` and `seaLevel` as "Temperate forest" and "Sea level". */
export function titled(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`)
    .replaceAll('-', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** About three digits, and never an exponent or a minus zero. */
export function brief(value: number): string {
  const size = Math.abs(value);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 1 ? 1 : 2)) + 0).replace('-', '−');
}

export function distance(metres: number): string {
  return Math.abs(metres) >= 1000 ? `${Number((metres / 1000).toFixed(2))} km` : `${brief(metres)} m`;
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}
