import { effect } from '@preact/signals';
import type { Area, Size } from 'verdure';
import { type Pose, type ViewStats, type WorldProvider, WorldView } from 'verdure/three';
import { spareEngine, WorkerLost } from '../../engine/client.js';
import type { StageName, Subject } from '../../engine/generated.js';
import { quality } from '../../state/choices.js';
import type { Shown } from '../../state/generation.js';
import { notify, report } from '../../state/notices.js';
import { legend } from '../view-state.js';
import { cameraMode, scenery } from './scenery.js';
import type { MapPoint, Ring, Viewport } from './viewport.js';

const OVERLAY_PIXELS = { draft: 257, low: 513, medium: 1025, high: 1537 };

/** The camera outlives a visit to the map or the garden. */
let left: { readonly size: Size; readonly pose: Pose } | undefined;

/** Stages that show the same ground share its chunks. */
function groundOf(stage: Subject): StageName {
  return stage === 'base' || stage === 'refined' ? stage : 'assets';
}

function providerOf(world: Shown, ground: StageName): WorldProvider {
  const { engine, id, size, seaLevel, ranges } = world;
  const window = (area: Area): ReturnType<WorldProvider['window']> =>
    engine.call((remote) => remote.window(id, area, ground));
  if (ground === 'base' || ground === 'refined') return { size, heightRange: ranges[ground], window };
  return {
    size,
    seaLevel,
    heightRange: world.heightRange,
    window,
    season: world.resolved.season,
    assets: world.assets,
    instances: (area, options) => engine.call((remote) => remote.instances(id, area, options)),
    grow: (plant, options) => spareEngine.call((remote) => remote.grow(plant, options)),
  };
}

/** The 3D view of `verdure/three`, fed from a worker. */
export class SceneViewport implements Viewport {
  private readonly view: WorldView;
  private readonly life: AbortController = new AbortController();
  private readonly stops: (() => void)[];
  private source?: { readonly world: Shown; readonly ground: StageName };
  private hasRing: boolean = false;

  constructor(canvas: HTMLCanvasElement) {
    const onError = (error: unknown): void => void (error instanceof WorkerLost || report(error));
    const view = new WorldView(canvas, { quality: quality.peek(), onError });
    const options = { signal: this.life.signal };
    this.view = view;
    this.stops = [
      effect(() => {
        const { azimuth, elevation, ...rest } = scenery.value;
        view.set({ ...rest, sun: { azimuth, elevation }, quality: quality.value });
      }),
      effect(() => {
        const mode = cameraMode.value;
        if (!this.source || mode === view.controls.mode) return;
        view.controls.mode = mode;
        canvas.focus();
        if (mode === 'walk') void this.stepAside();
      }),
    ];
    canvas.addEventListener('dblclick', (event) => this.standAt(event), options);
    canvas.addEventListener(
      'webglcontextlost',
      () => notify('warning', 'The browser reset the 3D view. Your edits are intact.'),
      options,
    );
  }

  async show(world: Shown, stage: Subject): Promise<void> {
    const { view, source: before } = this;
    const ground = groundOf(stage);
    const pixels = OVERLAY_PIXELS[world.isDraft ? 'draft' : quality.peek()];
    const picture =
      stage === 'assets' ? null : await world.engine.call((remote) => remote.picture(world.id, stage, pixels, false));
    if (this.life.signal.aborted) return;
    this.source = { world, ground };
    if (before?.world !== world || before.ground !== ground) {
      const entered = view.setWorld(providerOf(world, ground), { draft: world.isDraft });
      if (!before && left?.size.join() === world.size.join()) {
        view.controls.mode = cameraMode.peek();
        view.controls.pose = left.pose;
      }
      cameraMode.value = view.controls.mode;
      await entered;
    }
    if (this.life.signal.aborted) return;
    view.setOverlay(picture && { pixels: picture.pixels, width: picture.window.columns, height: picture.window.rows });
    view.set({
      wind: { from: world.resolved.climate.wind.from ?? 270, speed: (world.resolved.climate.wind.speed ?? 8) / 2.5 },
    });
    legend.value = picture?.legend ?? {};
  }

  refresh(area: Area): void {
    this.view.refresh(area);
  }

  pick(clientX: number, clientY: number): MapPoint | null {
    return this.view.pick(clientX, clientY);
  }

  setRing(ring: Ring | null): void {
    // Setting it draws a frame, which a pointer with no brush should not cost.
    if (ring || this.hasRing) this.view.setBrush(ring);
    this.hasRing = ring !== null;
  }

  setMarkers(xy: Float32Array | null): void {
    this.view.setMarkers(xy);
  }

  setToolInHand(isInHand: boolean): void {
    this.view.controls.primary = !isInHand;
  }

  overview(): void {
    this.view.controls.overview();
    cameraMode.value = this.view.controls.mode;
  }

  async settled(): Promise<ViewStats> {
    await this.view.settled();
    return this.view.stats;
  }

  snapshot(): Promise<Blob> {
    return this.view.snapshot();
  }

  dispose(): void {
    left = this.source && { size: this.source.world.size, pose: this.view.controls.pose };
    this.life.abort();
    for (const stop of this.stops) stop();
    this.view.dispose();
  }

  private async stepAside(): Promise<void> {
    const { controls } = this.view;
    const wanted = controls.pose;
    const world = this.source?.world;
    const stance =
      (await world?.engine.call((remote) => remote.clearStance(world.id, wanted)).catch(() => wanted)) ?? wanted;
    if (this.life.signal.aborted || cameraMode.peek() !== 'walk') return;
    controls.walkAt(stance.x, stance.y);
  }

  private standAt({ clientX, clientY }: MouseEvent): void {
    const place = this.view.pick(clientX, clientY);
    if (!place || !this.view.controls.primary) return;
    this.view.controls.walkAt(place.x, place.y);
    cameraMode.value = 'walk';
    void this.stepAside();
  }
}
