import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/programs.js';

export const EXAMPLE = join(ROOT, 'examples/plugin');
export const SAMPLE = readFileSync(join(EXAMPLE, 'plugin.mjs'), 'utf8');
export const SMALL = ['simulation=65', 'resolution=65', 'scatter.enabled=false', 'targets.xyz.resolution=33'];

/** Nothing wears or roughens its base, so its heights are known. */
export const BARE = {
  size: 640,
  simulation: 65,
  resolution: 65,
  erosion: { enabled: false },
  refine: { enabled: false },
  detail: { roughness: 0 },
  water: { rivers: 0 },
  scatter: { enabled: false },
};

/** One operator of each kind. `level` is the height of its source, and shows in its mask and its target too. */
export function pluginOf(level: number) {
  return `export default ({ z, quantity, samples }) => ({
  sources: [{ id: 'level', description: 'Level.', open: () => ({ sample: (window) => samples(window, () => ${level}) }) }],
  steps: [{
    id: 'lift', description: 'Lifts.', parameters: z.strictObject({ by: quantity('m', 0, 99, 'Rise.').default(5) }), reach: () => 'point',
    run: ({ by }, { height }) => ({ height: { data: height.data.map((old) => old + by + ${level} / 10) } }),
  }],
  masks: [{ id: 'grey', description: 'Grey.', depth: 8, draw: (_, { heights }) => heights.map(() => ${level} / 255) }],
  targets: [{ id: 'note', description: 'A note.', tile: (_, { name }) => ({ 'note.txt': name + ' ${level}' }) }],
});
`;
}

export function save(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Of each file under a folder that is not hidden. */
export function digestsOf(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => !name.startsWith('.') && statSync(join(folder, name)).isFile(),
  );
  const digestOf = (name: string) =>
    createHash('sha1')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return Object.fromEntries(names.map((name) => [name, digestOf(name)]));
}
