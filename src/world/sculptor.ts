import { InputError } from '../core/errors.js';
import { type Box, joined, NOWHERE, widened } from '../core/geometry.js';
import { pointSchema } from '../core/parameter.js';
import { boxImages } from '../level/symmetry/symmetry.js';
import { boundPatches, type Patch, patchReach } from '../sculpt/patch.js';
import { type CheckedStroke, MAX_STROKES, type Stroke } from '../sculpt/stroke.js';
import { StrokeRun } from '../sculpt/stroke-run.js';
import type { Pyramid } from '../terrain/pyramid.js';
import type { Area } from './area.js';
import type { Plan } from './plan/plan.js';
import { parseRecipe } from './recipe/text.js';
import { liesOutside } from './replay.js';
import type { Terrain } from './terrain.js';
import { groundIn } from './window/ground.js';

/** A stroke under way. The world's windows show as much of it as has been made. */
export interface LiveStroke {
  /** Moves the swarm on, and gives the area whose heights changed, if any did. */
  step(count?: number): Area | null;
  /** Adds a point to a path that is held. Other brushes ignore it. */
  extend(x: number, y: number): void;
  /** Lets go: grow stops widening, and wander and path run on to their ends. */
  release(): void;
  /** Runs all the steps that are left, and gives the stroke as a recipe stores it. */
  finish(): Stroke;
  /** x, y and z of each agent. */
  readonly agents: Float64Array;
  /** All that it has changed so far. */
  readonly area: Area | null;
  readonly done: boolean;
}

/** The area that holds a box for every player. Their ground is sampled from a lattice, which carries a change further. */
function areaOf(box: Box | undefined, { symmetry, relief }: Terrain): Area | null {
  if (!box || box[0] > box[2]) return null;
  const images = boxImages(symmetry, widened(box, symmetry ? 2 * relief.spacing : 0));
  const [west, south, east, north] = images.reduce(joined);
  return { x: west, y: south, width: east - west, height: north - south };
}

/** Adds strokes to a generated terrain, and takes them away. */
export class Sculptor {
  private readonly stored: CheckedStroke[];
  private readonly firstRange: Terrain['heightRange'];
  private readonly firstPatches: ReadonlySet<Patch | null>;
  private live?: StrokeRun;

  constructor(
    private readonly plan: Plan,
    private readonly terrain: Terrain,
    private readonly pyramid: Pyramid,
    private readonly onChange: () => void,
  ) {
    this.stored = [...plan.recipe.strokes];
    this.firstRange = terrain.heightRange;
    this.firstPatches = new Set(terrain.patches);
  }

  get strokes(): Stroke[] {
    return structuredClone(this.stored);
  }

  begin(given: Stroke, held: boolean): LiveStroke {
    const { terrain, pyramid } = this;
    const [stroke] = parseRecipe({ strokes: [given] }, { name: 'sculpt' }).strokes;
    if (liesOutside(stroke, terrain.size))
      throw new InputError(`the stroke lies outside the world, which spans ${terrain.size.join(' x ')} m`);
    if (this.stored.length >= MAX_STROKES) throw new InputError(`a world holds at most ${MAX_STROKES} strokes`);
    this.finishLive();
    const beneath = { ...terrain };
    const run = new StrokeRun(stroke, (window) => groundIn(beneath, window, pyramid), terrain.size, held);
    this.live = run;
    terrain.patches = [...terrain.patches, run.patch];
    return {
      step: (count = 1): Area | null => {
        let changed = NOWHERE;
        for (let step = 0; step < count && !run.done && !run.isWaiting; step++)
          changed = joined(changed, run.step() ?? NOWHERE);
        if (this.live === run) this.update();
        return areaOf(changed, terrain);
      },
      extend(x, y): void {
        if (!pointSchema.safeParse([x, y]).success) throw new InputError(`[${x}, ${y}] is not a place in metres`);
        run.extend([x, y]);
      },
      release: (): void => run.release(),
      finish: (): Stroke => {
        if (this.live === run) this.finishLive();
        return structuredClone(run.record);
      },
      get agents(): Float64Array {
        return run.agents;
      },
      get area(): Area | null {
        return areaOf(patchReach(run.patch), terrain);
      },
      get done(): boolean {
        return run.done;
      },
    };
  }

  undo(): Area | null {
    const { terrain } = this;
    if (this.live) this.live.done = true;
    else this.stored.pop();
    this.live = undefined;
    const patch = terrain.patches.at(-1);
    terrain.patches = terrain.patches.slice(0, -1);
    this.update();
    return areaOf(patch ? patchReach(patch) : undefined, terrain);
  }

  private finishLive(): void {
    this.live?.finish();
    this.update();
  }

  private update(): void {
    const { terrain, live } = this;
    if (live?.done) {
      this.stored.push(live.record);
      this.live = undefined;
    }
    this.onChange();
    const added = terrain.patches.filter((patch) => !this.firstPatches.has(patch));
    if (!this.plan.recipe.heightRange) terrain.heightRange = boundPatches(this.firstRange, added);
  }
}
