// Takes a locked area's samples, water and instances from a generated world.
import { type Box, boxOf, shared, widened } from '../../core/geometry.js';
import type { Grid } from '../../core/grid.js';
import { powerOfTwo } from '../../core/maths.js';
import { windowOf } from '../../core/resample.js';
import { grow, type Size, stripsOf, type Window, windowOn, windowOver } from '../../core/window.js';
import { sitesIn } from '../../level/infrastructure.js';
import type { StoredLevel, Taken } from '../../level/locks/area.js';
import { FEATHER } from '../../level/locks/paint.js';
import { hasSpacing, nearestIn } from '../../level/locks/samples.js';
import { spendBudget } from '../../scatter/budget.js';
import { Pyramid } from '../../terrain/pyramid.js';
import { type RiverReach, reachesOf } from '../../water/reaches.js';
import { RIVER_ENDS } from '../../water/rivers.js';
import { withoutMargin } from '../../water/shaped-window.js';
import type { Plan } from '../plan/plan.js';
import type { WorldPass } from '../terrain.js';
import { groundIn } from '../window/ground.js';
import { paintWindow } from '../window/paint.js';
import { placerOf } from '../window/placement.js';
import { shapeWindow } from '../window/window-pass.js';
import { byName } from './instances.js';

export interface SourceWorld {
  readonly plan: Plan;
  readonly pass: WorldPass;
}

/** An area within the map, and the width round it that is blended. */
export type LockArea = Pick<Taken, 'box' | 'blend'>;

/** Samples round a window, which interpolation and the paint's feather read. */
const RIM = FEATHER + 1;
/** The simulation grid's spacing is stored, with this many doublings and at most this many halvings. */
const [DOUBLINGS, HALVINGS] = [4, 3];
/** Samples in a level that no build has asked for, and in all the levels of an area. */
const [MOST_UNASKED_SAMPLES, MOST_SAMPLES] = [1 << 20, 1 << 25];
const MOST_UNTHINNED = 250_000;
/** A class's instances at full density are foreseen from this share of them. */
const PILOT_SHARE = 1 / 64;
const STRIP_SAMPLES = 1 << 19;

/** An area with `margin` metres round it, as far as the map goes, and a rim. */
export function windowRound(box: Box, margin: number, spacing: number, map: Box): Window {
  return grow(windowOn(shared(widened(box, margin), map) ?? box, spacing), RIM);
}

function samplesIn({ columns, rows }: Window): number {
  return columns * rows;
}

export function biomeNamesOf({ types }: Pick<Plan, 'types'>): string[] {
  const names = Array.from({ length: 1 + Math.max(...types.map(({ id }) => id)) }, () => 'sea');
  for (const { id, name } of types) names[id] = name;
  return names;
}

export function reachesIn(reaches: readonly RiverReach[], box: Box): Taken['rivers'] {
  return reaches
    .filter(({ points }) => shared(box, boxOf(points.map(([x, y]) => [x, y]))))
    .map(({ points, discharge, end }) => ({
      end: RIVER_ENDS[end],
      discharge,
      points: Float32Array.from(points.flat()),
    }));
}

/** Takes areas of an old world for a new one, which has the simulation grid `grid` and the bounds `map`. */
export class AreaSampler {
  private readonly pyramid: Pyramid;

  constructor(
    private readonly old: SourceWorld,
    private readonly grid: Window,
    private readonly map: Box,
  ) {
    this.pyramid = new Pyramid(old.pass.terrain.relief);
  }

  area(extent: LockArea): Taken {
    const { box, blend } = extent;
    const { terrain, layers } = this.old.pass;
    const { sites = [], ways = [] } = terrain.infrastructure ?? {};
    const all = Array.from(
      { length: HALVINGS + 1 + DOUBLINGS },
      (_, i) => this.grid.spacing * powerOfTwo(i - HALVINGS),
    );
    const isSmall = (own: number): boolean => samplesIn(windowRound(box, blend, own, this.map)) <= MOST_UNASKED_SAMPLES;
    const spacings = all.filter((spacing) => spacing >= this.grid.spacing || isSmall(spacing));
    return {
      box,
      blend,
      heightRange: terrain.heightRange,
      levels: spacings.map((spacing) => this.level(extent, spacing, false)),
      ...this.instances(box),
      rivers: reachesIn(reachesOf(terrain.waters.rivers), box),
      sites: sitesIn(sites, box).map(({ entry, x, y, z, radius }) => ({ entry, x, y, z, radius })),
      roads: ways.filter((way) => shared(box, way.box)),
      land: {
        window: this.grid,
        heights: windowOf(layers.unsculpted, terrain.size, this.grid, 'linear').data,
        wet: nearestIn(terrain.waters.shores.wet, layers.window, this.grid),
      },
      hints: this.hints(extent),
    };
  }

  /** The area with a level of this spacing too, or of the nearest doubling of it for which there is room. */
  withSpacing<Area extends Taken>(area: Area, wanted: number): Area {
    const spacing = spacingWithRoom(area, wanted, this.map);
    if (area.levels.some((level) => hasSpacing(level, spacing))) return area;
    const levels = [...area.levels, this.level(area, spacing, true)];
    return { ...area, levels: levels.sort((a, b) => a.window.spacing - b.window.spacing) };
  }

  level({ box, blend }: LockArea, spacing: number, isExtra: boolean): StoredLevel {
    const { plan, pass } = this.old;
    const [window, wide] = [0, blend].map((margin) => windowRound(box, margin, spacing, this.map));
    const [heights, water] = [0, 1].map(() => new Float32Array(samplesIn(window)));
    const [kinds, biomes, ...layers] = [0, 1, ...plan.materials].map(() => new Uint8Array(samplesIn(window)));
    forStrips(window, (strip, first) => {
      const shaped = shapeWindow(pass.terrain, strip, this.pyramid);
      const painted = paintWindow(pass.terrain, shaped);
      heights.set(withoutMargin(shaped.heights, shaped.window), first);
      water.set(withoutMargin(shaped.water, shaped.window), first);
      kinds.set(withoutMargin(shaped.kinds, shaped.window), first);
      biomes.set(painted.biomes, first);
      for (const [index, layer] of layers.entries()) layer.set(painted.layers[index], first);
    });
    const uncut = { window: wide, values: new Float32Array(samplesIn(wide)) };
    forStrips(wide, (strip, first) => uncut.values.set(groundIn(pass.terrain, strip, this.pyramid), first));
    return {
      ...{ isExtra, window, heights, water, kinds, biomes, biomeNames: biomeNamesOf(plan) },
      layers: Object.fromEntries(plan.materials.map(({ name }, index) => [name, layers[index]])),
      season: plan.recipe.season,
      uncut,
    };
  }

  instances(box: Box): Pick<Taken, 'instances' | 'unthinned'> {
    const { terrain } = this.old.pass;
    const { rules, budget } = terrain.scatter;
    const placer = placerOf(terrain, this.pyramid);
    const cuts = budget === 'none' ? rules.classes.map(() => 1) : spendBudget(placer, budget).cuts;
    let room = MOST_UNTHINNED;
    const fullCuts = rules.classes.map(({ groundCover }, kind) => {
      if (groundCover || cuts[kind] === 1) return 0;
      const pilot = rules.classes.map((_, other) => (other === kind ? PILOT_SHARE : 0));
      room -= placer.place(box, pilot).count / PILOT_SHARE;
      return Number(room >= 0);
    });
    const names = rules.assets.map(({ name }) => name);
    return {
      instances: byName(placer.place(box, cuts), names),
      unthinned: byName(placer.place(box, fullCuts, true), names),
    };
  }

  /** With these, a lock that keeps to an unchanged recipe changes nothing round it. */
  private hints({ box, blend }: LockArea): Taken['hints'] {
    const { hints, terrain } = this.old.pass;
    const entries = hints.map(({ rule: { hint, widening, drains }, grid }) => {
      // Water is followed over the whole map.
      const window = drains
        ? this.grid
        : windowRound(box, widening * blend, latticeOf(grid, terrain.size).spacing, this.map);
      return [hint, { window, values: windowOf(grid, terrain.size, window, 'linear').data }];
    });
    return Object.fromEntries(entries);
  }
}

/** The lattice of a layer that spans a map. */
export function latticeOf({ columns, rows }: Grid, size: Size): Window {
  return { ...windowOver(size, Math.max(columns, rows)), columns, rows, north: rows - 1 };
}

/** `wanted`, doubled until the area has a level of it, or room for one. */
export function spacingWithRoom(area: LockArea & Pick<Taken, 'levels'>, wanted: number, map: Box): number {
  const { box, blend, levels } = area;
  const stored = levels.reduce((sum, { uncut }) => sum + uncut.values.length, 0);
  const room = Math.max(MOST_UNASKED_SAMPLES, MOST_SAMPLES - stored);
  let spacing = wanted;
  while (!levels.some((level) => hasSpacing(level, spacing)) && samplesIn(windowRound(box, blend, spacing, map)) > room)
    spacing *= 2;
  return spacing;
}

function forStrips(window: Window, visit: (strip: Window, first: number) => void): void {
  for (const strip of stripsOf(window, Math.ceil(STRIP_SAMPLES / window.columns)))
    visit(strip, (window.north - strip.north) * window.columns);
}
