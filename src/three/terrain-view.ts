import type { Vector3 } from 'three';
import { InputError } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import { type CameraView, ENDLESS_REACH, GroundChunks } from './ground.js';
import { HorizonMap } from './horizon-map.js';
import { Freshness, type LoadTask } from './loader.js';
import type { WorldProvider } from './provider.js';
import { BUDGETS, type LandscapeSettings } from './settings.js';
import type { SharedUniforms } from './uniforms.js';

const DRAFT = { chunks: 16, chunkAngle: 0.5, grainReach: 0, fineGround: false, survey: 128 };
/** The sea goes on to the horizon if it covers this much of the world's edge. */
const OPEN_SEA = 0.25;

function checkProvider({ size, heightRange, window }: WorldProvider): void {
  if (typeof window !== 'function') throw new InputError('a world must have a window() method');
  if (!(heightRange?.length === 2 && heightRange.every(Number.isFinite)))
    throw new InputError(`a world's heightRange must be two finite numbers, but is ${heightRange}`);
  if (size && !(size.length === 2 && size.every((side) => side > 0 && side < Infinity)))
    throw new InputError(`a world's size must be two lengths, or left out for endless ground, but is ${size}`);
}

/** One world's ground and its survey. A new one loads out of sight while the old one is shown. */
export class TerrainView {
  readonly ground: GroundChunks;
  private survey: HorizonMap | undefined;
  readonly surveyFreshness = new Freshness();
  /** The area that the survey should cover. */
  private surveyed = '';
  private seaAtEdge = { share: 0, depth: 0 };
  private disposed = false;

  constructor(
    readonly provider: WorldProvider,
    readonly draft: boolean,
    private readonly shared: SharedUniforms,
  ) {
    checkProvider(provider);
    this.ground = new GroundChunks(provider, shared);
  }

  get drawable(): boolean {
    return this.survey !== undefined && this.ground.leaves.length > 0;
  }

  update(outlook: CameraView, { quality, water }: LandscapeSettings): LoadTask[] {
    const budget = this.draft ? DRAFT : BUDGETS[quality];
    return [...this.ground.select(outlook, budget, water), ...this.surveyJobs(outlook.eye, budget.survey)];
  }

  /** Tells the shaders about this world. */
  present({ sun, shadows, water, quality }: LandscapeSettings): void {
    const { size, seaLevel, heightRange } = this.provider;
    const [width, depth] = size ?? [1, 1];
    this.shared.edge.value.set(width, depth, this.ground.floor, Number(this.seaAtEdge.share > OPEN_SEA));
    this.shared.openDepth.value = clamp(this.seaAtEdge.depth, 10, 200);
    this.shared.grainReach.value = BUDGETS[quality].grainReach;
    this.shared.sea.value.set(seaLevel ?? heightRange[0], Number(water), size ? 0 : ENDLESS_REACH);
    this.survey?.shine(this.shared, { sun, shadows });
  }

  dispose(): void {
    this.disposed = true;
    this.ground.dispose();
    this.survey?.dispose();
  }

  private surveyJobs(eye: Vector3, samples: number): LoadTask[] {
    const { size, seaLevel, heightRange } = this.provider;
    const corner = (middle: number): number => (Math.round((4 * middle) / ENDLESS_REACH) / 4 - 1) * ENDLESS_REACH;
    const [width, height] = size ?? [2 * ENDLESS_REACH, 2 * ENDLESS_REACH];
    const [x, y] = size ? [0, 0] : [corner(eye.x), corner(-eye.z)];
    const area = { x, y, width, height, spacing: Math.max(width, height) / (size ? samples : Math.min(samples, 512)) };
    if (JSON.stringify(area) !== this.surveyed) this.surveyFreshness.spoil();
    this.surveyed = JSON.stringify(area);
    const fetch = async (): Promise<void> => {
      const survey = new HorizonMap(await this.provider.window(area), seaLevel ?? heightRange[0]);
      if (this.disposed) return;
      this.survey?.dispose();
      this.survey = survey;
      if (size) this.seaAtEdge = survey.seaAtEdge;
    };
    const job = { subject: this, urgency: this.survey ? 9.9 : 500, run: () => this.surveyFreshness.renew(fetch) };
    return this.surveyFreshness.stale ? [job] : [];
  }
}
