import { effect } from '@preact/signals';
import { Plane, Raycaster, Vector2, Vector3 } from 'three';
import type { Area, Material, Size } from 'verdure';
import { clamp, RADIANS_PER_DEGREE, windowOver } from 'verdure/internal';
import { type Pose, type ViewStats, type WorldProvider, WorldView } from 'verdure/three';
import { spareEngine, WorkerLost } from '../../engine/client.js';
import type { StageName, Subject } from '../../engine/generated.js';
import { quality } from '../../state/choices.js';
import type { Shown } from '../../state/generation.js';
import { notify, report } from '../../state/notices.js';
import { frames, legend, tintWindows } from '../view-state.js';
import { materialsOf } from './material-maps.js';
import { cameraMode, scenery } from './scenery.js';
import type { MapPoint, Pointer, Ring, Tint, Viewport } from './viewport.js';

const OVERLAY_PIXELS = { draft: 257, low: 513, medium: 1025, high: 1537 };

/** Shares of the view's height, from its top. */
const FOCUS_HEIGHTS = [0.5, 0.65, 0.8, 0.95];

/** A place is in sight if the ground under its pixel is within this share of its distance from the eye. */
const IN_SIGHT = 0.02;

/** The camera outlives a visit to the map or the garden. */
let left: { readonly size: Size; readonly pose: Pose } | undefined;

/** Stages that show the same ground share its chunks. */
function groundOf(stage: Subject): StageName {
  return stage === 'base' || stage === 'refined' ? stage : 'assets';
}

function providerOf(world: Shown, ground: StageName, materials: readonly Material[]): WorldProvider {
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
    materials,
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
  /** The view has one overlay, and a tint goes before a stage's picture. */
  private overlays: { tint?: Tint; stage?: Tint } = {};

  constructor(private readonly canvas: HTMLCanvasElement) {
    const onError = (error: unknown): void => void (error instanceof WorkerLost || report(error));
    const onFrame = (): void => {
      frames.value = frames.peek() + 1;
    };
    const view = new WorldView(canvas, { quality: quality.peek(), onError, onFrame });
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
    const materials = await materialsOf(world);
    if (this.life.signal.aborted) return;
    this.source = { world, ground };
    if (before?.world !== world || before.ground !== ground) {
      const entered = view.setWorld(providerOf(world, ground, materials), { draft: world.isDraft });
      if (!before && left?.size.join() === world.size.join()) {
        view.controls.mode = cameraMode.peek();
        view.controls.pose = left.pose;
      }
      cameraMode.value = view.controls.mode;
      await entered;
    }
    if (this.life.signal.aborted) return;
    this.setOverlays({ stage: picture ?? undefined });
    tintWindows.value = [windowOver(world.size, pixels)];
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

  grip(place: MapPoint, down: Pointer): (now: Pointer) => MapPoint | null {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [seen, start] = [this.project(place) ?? { x: 0, y: 0 }, this.onGround(place)];
    const under = this.pick(left + seen.x, top + seen.y);
    // A place behind a ridge would leap onto that ridge, so it slides at its own height instead.
    const isInSight =
      under &&
      Math.hypot(under.x - place.x, under.y - place.y) < IN_SIGHT * start.distanceTo(this.view.camera.position);
    const [caster, level] = [new Raycaster(), new Plane(new Vector3(0, 1, 0), -(isInSight ? this.floor() : start.y))];
    return ({ clientX, clientY }) => {
      const [x, y] = [seen.x + clientX - down.clientX, seen.y + clientY - down.clientY];
      const picked = isInSight && this.pick(left + x, top + y);
      if (picked) return picked;
      caster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), this.view.camera);
      const hit = caster.ray.intersectPlane(level, new Vector3());
      return hit && { x: hit.x, y: -hit.z };
    };
  }

  project(place: MapPoint): MapPoint | null {
    const { camera } = this.view;
    const seen = this.onGround(place).applyMatrix4(camera.matrixWorldInverse);
    if (seen.z >= 0) return null;
    const { x, y } = seen.applyMatrix4(camera.projectionMatrix);
    return { x: ((x + 1) / 2) * this.canvas.clientWidth, y: ((1 - y) / 2) * this.canvas.clientHeight };
  }

  focus(): MapPoint & { span: number } {
    const { camera } = this.view;
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [east, north] = this.source?.world.size ?? [0, 0];
    // An eye that looks at the sky still has ground at the foot of its view.
    const picked = FOCUS_HEIGHTS.map((down) => this.pick(left + width / 2, top + down * height)).find(Boolean);
    const place = picked ?? { x: clamp(camera.position.x, 0, east), y: clamp(-camera.position.z, 0, north) };
    const away = this.onGround(place).distanceTo(camera.position);
    return { x: place.x, y: place.y, span: 2 * away * Math.tan((camera.fov / 2) * RADIANS_PER_DEGREE) };
  }

  setTints([tint]: readonly Tint[]): void {
    if (tint || this.overlays.tint) this.setOverlays({ tint });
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

  /** The height of what lies round the map. */
  private floor(): number {
    const { seaLevel = 0, heightRange = [0, 0] } = this.source?.world ?? {};
    return Math.max(seaLevel, heightRange[0]);
  }

  private onGround({ x, y }: MapPoint): Vector3 {
    const [east, north] = this.source?.world.size ?? [0, 0];
    const height = x >= 0 && y >= 0 && x <= east && y <= north ? this.view.heightAt(x, y) : Number.NaN;
    return new Vector3(x, height > this.floor() ? height : this.floor(), -y);
  }

  private setOverlays(change: SceneViewport['overlays']): void {
    this.overlays = { ...this.overlays, ...change };
    const picture = this.overlays.tint ?? this.overlays.stage;
    this.view.setOverlay(
      picture ? { pixels: picture.pixels, width: picture.window.columns, height: picture.window.rows } : null,
    );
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
