import { clamp, pow } from '../../core/maths.js';
import type { MeshDetail } from '../options.js';
import type { FlowerParts } from '../parts.js';
import { type BladeDetail, bladeDetail, bladeTriangles } from './blades.js';

/** The faces around and along a tube; no sides means it is not drawn. */
export type TubeDetail = readonly [sides: number, segments: number];

export interface FlowerDetail {
  readonly flowers: number;
  /** Fewer flowers are made larger. */
  readonly enlarge: number;
  readonly stamenCount: number;
  readonly stigmaCount: number;
  readonly blades: Readonly<Record<'leaves' | 'rosette' | 'sepals' | 'petals' | 'innerPetals', BladeDetail>>;
  readonly tubes: Readonly<
    Record<'stem' | 'stalk' | 'cup' | 'disc' | 'corona' | 'filament' | 'anther' | 'style', TubeDetail>
  >;
}

export const STEM_SEGMENTS = 12;
const NONE: TubeDetail = [0, 1];

/** Spends each level's triangles where they show: on few large flowers finely, on many small ones coarsely. */
export function flowerDetail(parts: FlowerParts, lod: MeshDetail): FlowerDetail {
  const stems = parts.stem.end.count;
  const wanted = stems && Math.max(stems, parts.inflorescence.end.count);
  const flowers = Math.min(wanted, lod === 0 ? wanted : lod === 1 ? Math.max(4 * stems, 36) : Math.max(2 * stems, 15));
  const each = [2400, 420, 70][lod] / Math.max(1, flowers);
  const grade = [14, 45, 130, 500].filter((step) => each >= step).length;
  const pick = (...choices: TubeDetail[]): TubeDetail => choices[grade];
  const [sepals, petals, innerPetals] = [parts.sepals.end, parts.petals.end, parts.innerPetals.end];
  const blades = Math.max(1, petals.count + innerPetals.count + sepals.count / 3);
  const most = [Infinity, 24, 12][lod];
  const leafBudget = [900, 200, 40][lod] / (parts.leaves.end.count && parts.rosette.end.count ? 2 : 1);
  const corona = parts.corona.end.length > 0;
  const style = parts.pistil.end.length > 0 && lod === 0;
  return {
    flowers,
    enlarge: pow(wanted / Math.max(1, flowers), 0.33) || 1,
    stamenCount: Math.min(parts.stamens.end.count, [Infinity, grade > 1 ? 6 : 0, 0][lod]),
    stigmaCount: style ? parts.pistil.end.stigmas : 0,
    blades: {
      leaves: bladeDetail(parts.leaves.end, 1, leafBudget, stems && [Infinity, 24, 8][lod]),
      rosette: bladeDetail(parts.rosette.end, 1, leafBudget, [Infinity, 16, 6][lod]),
      sepals: bladeDetail(
        sepals,
        1,
        (0.25 * each * sepals.count) / blades,
        lod === 0 ? most : petals.count || corona ? 0 : 6,
      ),
      petals: bladeDetail(petals, 1, (0.75 * each * petals.count) / blades, most),
      innerPetals: bladeDetail(innerPetals, 1, (0.75 * each * innerPetals.count) / blades, most),
    },
    tubes: {
      stem: [[6, 4, 3][lod], [stems > 8 ? 6 : 12, stems > 8 ? 2 : 4, stems > 8 ? 1 : 2][lod]],
      stalk:
        flowers === stems
          ? [[6, 4, 3][lod], [5, 2, 1][lod]]
          : pick(lod < 2 && parts.inflorescence.end.stalk > 0.05 ? [3, 1] : NONE, [3, 1], [3, 2], [3, 4], [5, 5]),
      cup: pick(NONE, NONE, [4, 1], [6, 2], [12, 3]),
      disc:
        parts.head.end.height > 0
          ? pick(parts.head.end.globe > 0 ? [3, 2] : [5, 1], [6, 2], [8, 3], [12, 4], [20, 7])
          : NONE,
      corona: corona ? pick([4, 2], [6, 3], [10, 5], [clamp(2 * parts.corona.end.lobes, 10, 16), 7], [24, 9]) : NONE,
      filament: [3, parts.stamens.end.count * flowers > 24 || lod > 0 ? 1 : 4],
      anther: parts.stamens.end.count * flowers > 24 || lod > 0 ? [3, 2] : [5, 3],
      style: style ? pick([3, 1], [3, 1], [3, 2], [5, 4], [7, 6]) : NONE,
    },
  };
}

export function flowerTriangles(parts: FlowerParts): number {
  const { flowers, stamenCount, stigmaCount, blades, tubes } = flowerDetail(parts, 0);
  const of = (name: keyof typeof tubes): number => 2 * tubes[name][0] * tubes[name][1];
  const bloom =
    of('stalk') +
    of('cup') +
    of('disc') +
    of('corona') +
    of('style') +
    stamenCount * (of('filament') + of('anther')) +
    stigmaCount * of('anther') +
    bladeTriangles(blades.sepals) +
    bladeTriangles(blades.petals) +
    bladeTriangles(blades.innerPetals);
  return (
    parts.stem.end.count * of('stem') + bladeTriangles(blades.leaves) + bladeTriangles(blades.rosette) + flowers * bloom
  );
}
