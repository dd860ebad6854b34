import { fileNames } from '../../core/file-names.js';
import type { Size } from '../../core/window.js';
import type { Instances } from '../../scatter/instances.js';
import type { Rules } from '../../scatter/rules.js';
import type { Spots } from './surface.js';

/** A run of instances with one mesh in one cell, counted from the world's south-west corner. */
export interface Group {
  readonly cell: readonly [number, number];
  readonly plant: number;
  readonly variant: number;
  readonly first: number;
  readonly count: number;
}

/** Instances in the order of their groups. Each target seats them on its own ground. */
export interface Grouped extends Required<Omit<Spots, 'z'>> {
  /** By plant. */
  readonly ids: readonly string[];
  readonly cellSize: number;
  readonly groups: readonly Group[];
  readonly yaw: Float32Array;
  readonly scale: Float32Array;
}

/** For each plant that a target lists: its asset's index, and how many meshes its instances have; 0 if it gets none. */
export type MeshCounts = readonly (readonly [asset: number, meshes: number])[];

const [CELLS_A_SIDE, LEAST_CELL] = [32, 64];

/** Distinct names of lower-case letters, digits and `_` only. */
export function safeNames(names: readonly string[]): string[] {
  return fileNames(fileNames(names).map((name) => name.replaceAll('-', '_')));
}

export function groupInstances(
  batches: readonly Instances[],
  { assets }: Rules,
  roster: MeshCounts,
  size: Size,
): Grouped {
  const cellSize = Math.max(LEAST_CELL, Math.max(...size) / CELLS_A_SIDE);
  const variants = Math.max(1, ...roster.map(([, count]) => count));
  const meshes = roster.length * variants;
  const plantOf = assets.map((_, index) => roster.findIndex(([asset, count]) => asset === index && count > 0));
  const cellOf = (metres: number): number => Math.min(CELLS_A_SIDE - 1, Math.floor(metres / cellSize));
  const visitAll = (visit: (batch: Instances, i: number, key: number) => void): void => {
    for (const batch of batches) {
      for (let i = 0; i < batch.count; i++) {
        const plant = plantOf[batch.asset[i]];
        if (plant < 0) continue;
        const mesh = plant * variants + (batch.variant[i] % roster[plant][1]);
        visit(batch, i, (cellOf(batch.y[i]) * CELLS_A_SIDE + cellOf(batch.x[i])) * meshes + mesh);
      }
    }
  };

  const next = new Int32Array(CELLS_A_SIDE * CELLS_A_SIDE * meshes);
  visitAll((_batch, _i, key) => next[key]++);
  const groups: Group[] = [];
  let total = 0;
  for (let key = 0; key < next.length; key++) {
    const count = next[key];
    if (count === 0) continue;
    const [cell, plant] = [Math.floor(key / meshes), Math.floor((key % meshes) / variants)];
    const place = [cell % CELLS_A_SIDE, Math.floor(cell / CELLS_A_SIDE)] as const;
    groups.push({ cell: place, plant, variant: key % variants, first: total, count });
    next[key] = total;
    total += count;
  }
  const [x, y] = [0, 1].map(() => new Float64Array(total));
  const [yaw, scale, footprints] = [0, 1, 2].map(() => new Float32Array(total));
  visitAll((batch, i, key) => {
    const to = next[key]++;
    x[to] = batch.x[i];
    y[to] = batch.y[i];
    yaw[to] = batch.yaw[i];
    scale[to] = batch.scale[i];
    footprints[to] = assets[batch.asset[i]].footprint * batch.scale[i];
  });
  const names = safeNames(assets.map(({ name }) => name));
  return { ids: roster.map(([asset]) => names[asset]), cellSize, groups, x, y, yaw, scale, footprints };
}
