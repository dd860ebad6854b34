import { ACESFilmicToneMapping, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { refuseUnknown } from '../core/options.js';
import type { Area } from '../world/area.js';
import { Controls } from './controls.js';
import { graphics } from './graphics.js';
import { Landscape } from './landscape.js';
import type { BrushRing, Overlay } from './marks.js';
import type { ViewControls } from './navigator.js';
import type { Place, WorldProvider } from './provider.js';
import { BUDGETS, type LandscapeSettings } from './settings.js';

/** All that `WorldView.set` can change. */
export interface ViewSettings extends LandscapeSettings {
  /** Whether wind and waves move. If not, a frame is drawn only when something has changed. */
  readonly animate: boolean;
}

/** A view's first settings, and its callbacks. */
export interface ViewOptions extends Partial<ViewSettings> {
  /** Called when the provider fails. Default: the error goes to the console. */
  readonly onError?: (error: unknown) => void;
  /** Called before each frame, with the seconds since the last. */
  readonly onFrame?: (seconds: number) => void;
}

/** What a view has drawn, and still awaits. */
export interface ViewStats {
  /** In the last frame, shadows included. */
  readonly triangles: number;
  readonly calls: number;
  readonly frames: number;
  /** Chunks, tiles and models that are still to come. */
  readonly pending: number;
}

/** Without a GPU, a world that is still streaming in is drawn only this often, in milliseconds. */
const SOFTWARE_PAUSE = 4000;

/**
 * A landscape on a canvas, with a camera and controls. It follows the canvas's size on the page.
 *
 * @example
 * ```ts
 * import { generate } from 'verdure';
 * import { WorldView } from 'verdure/three';
 *
 * const view = new WorldView(document.body.appendChild(document.createElement('canvas')));
 * await view.setWorld(await generate('valley'));
 * view.controls.walkAt(1000, 1000);
 * ```
 */
export class WorldView {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(50);
  readonly renderer: WebGLRenderer;
  readonly landscape: Landscape;
  readonly controls: ViewControls;
  private readonly steering: Controls;
  private readonly software = graphics() === 'software';
  private readonly listening = new AbortController();
  private readonly resizing = new ResizeObserver(() => this.fit());
  private readonly onFrame: ViewOptions['onFrame'];
  private animate: boolean;
  private entered: WorldProvider | undefined;
  private waiting: (() => void)[] = [];
  private request = 0;
  /** Whether a frame would differ from the last, and whether the user caused that. */
  private changed = false;
  private urgent = false;
  /** Width and height on the page, and pixels for each unit of those. */
  private size: [number, number, number] = [1, 1, 1];
  private frames = 0;
  private lastFrame = -Infinity;
  private lastTick = 0;
  private clock = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    { onError, onFrame, animate, ...settings }: ViewOptions = {},
  ) {
    const quality = settings.quality ?? (this.software ? 'low' : 'medium');
    this.animate = animate ?? !(this.software || matchMedia('(prefers-reduced-motion: reduce)').matches);
    this.onFrame = onFrame;
    this.landscape = new Landscape({ ...settings, quality, onError, onChange: () => this.schedule() });
    this.renderer = new WebGLRenderer({ canvas, antialias: !this.software || quality !== 'low' });
    this.renderer.toneMapping = ACESFilmicToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.renderer.info.autoReset = false;
    this.steering = new Controls(this.camera, canvas, this.landscape, () => this.requestRender());
    this.controls = this.steering;
    this.scene.add(this.landscape);
    // three.js keeps every texture's and buffer's source, and sends them again by itself.
    canvas.addEventListener('webglcontextrestored', () => this.requestRender(), { signal: this.listening.signal });
    this.resizing.observe(canvas);
    this.fit();
  }

  get settings(): ViewSettings {
    return { ...this.landscape.settings, animate: this.animate };
  }

  get stats(): ViewStats {
    const { triangles, calls } = this.renderer.info.render;
    return { triangles, calls, frames: this.frames, pending: this.landscape.pending };
  }

  set({ animate, ...changes }: Partial<ViewSettings>): void {
    this.landscape.set(changes);
    this.animate = animate ?? this.animate;
    this.fit();
  }

  /** The old world stays until the new can be drawn. The camera stays too, if the size is the same. */
  async setWorld(provider: WorldProvider, options: { draft?: boolean; keepCamera?: boolean } = {}): Promise<void> {
    refuseUnknown('setWorld', options, { draft: true, keepCamera: true });
    const { draft, keepCamera } = options;
    const shown = this.landscape.setWorld(provider, { draft });
    const [before, after] = [this.entered, provider].map((world) => world && (world.size ?? [1, 1]));
    const alike = before?.every((side, axis) => Math.abs(side / (after as number[])[axis] - 1) < 0.02) ?? false;
    this.entered = provider;
    this.steering.enter(provider, keepCamera ?? alike);
    this.landscape.stream(this.camera);
    await shown;
  }

  /** As `Landscape.refresh`. */
  refresh(area?: Area, options?: { plants?: boolean }): void {
    this.landscape.refresh(area, options);
  }

  setOverlay(overlay: Overlay | null): void {
    this.landscape.setOverlay(overlay);
    this.requestRender();
  }

  setBrush(brush: BrushRing | null): void {
    this.landscape.setBrush(brush);
    this.requestRender();
  }

  setMarkers(places: ArrayLike<number> | null): void {
    this.landscape.setMarkers(places);
    this.requestRender();
  }

  /** The ground or water under a pointer. */
  pick(clientX: number, clientY: number): Place | null {
    return this.steering.pick(clientX, clientY);
  }

  /** The ground as it is drawn; NaN until it has loaded. */
  heightAt(x: number, y: number): number {
    return this.landscape.heightAt(x, y);
  }

  /** Draws another frame, as after a change to objects of your own. */
  requestRender(): void {
    this.urgent = true;
    this.schedule();
  }

  /** Resolves when all that the camera needs has arrived and been drawn. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      if (this.listening.signal.aborted) resolve();
      else this.schedule(false);
    });
  }

  /** The settled view as a picture, a PNG by default. */
  async snapshot(type?: string, quality?: number): Promise<Blob> {
    // This goes on straight after a frame, before the browser clears the canvas.
    const drawn = this.settled();
    this.schedule();
    await drawn;
    const blob = await new Promise<Blob | null>((resolve) => this.canvas.toBlob(resolve, type, quality));
    if (!blob) throw new Error('The view has no size, so there is no picture.');
    return blob;
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.listening.abort();
    this.resizing.disconnect();
    for (const part of [this.steering, this.landscape, this.renderer]) part.dispose();
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private schedule(changed: boolean = true): void {
    this.changed ||= changed;
    if (!this.listening.signal.aborted) this.request ||= requestAnimationFrame((now) => this.tick(now));
  }

  private fit(): void {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth || canvas.width, canvas.clientHeight || canvas.height];
    this.camera.aspect = width / height;
    this.size = [width, height, Math.min(devicePixelRatio, BUDGETS[this.landscape.settings.quality].pixelRatio)];
    this.requestRender();
  }

  /** Resizing clears the canvas, so it is done just before a frame. */
  private resize(): void {
    const { canvas } = this;
    const [width, height, ratio] = this.size;
    if (canvas.width === Math.floor(width * ratio) && canvas.height === Math.floor(height * ratio)) return;
    const before = canvas.clientWidth;
    this.renderer.setDrawingBufferSize(width, height, ratio);
    // A canvas that no style sizes would grow with its own pixels, for ever.
    if (canvas.clientWidth !== before) Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }

  private tick(now: number): void {
    const { renderer, landscape, camera, steering } = this;
    const seconds = this.lastTick ? Math.min(0.25, (now - this.lastTick) / 1000) : 0;
    const running = this.animate || steering.moving;
    this.lastTick = running ? now : 0;
    steering.update(seconds);
    landscape.stream(camera);
    // The ground under the eye may just have changed its level of detail.
    steering.apply();
    this.request = 0;
    if (running) this.schedule();
    if (renderer.getContext().isContextLost()) return;
    const streaming = this.software && landscape.pending > 0;
    const due =
      !streaming || (this.waiting.length === 0 && (this.urgent || running || now - this.lastFrame > SOFTWARE_PAUSE));
    if (this.changed && due) {
      this.changed = this.urgent = false;
      if (this.animate) this.clock += seconds;
      this.onFrame?.(seconds);
      this.resize();
      renderer.info.reset();
      landscape.update(renderer, camera, this.clock);
      renderer.render(this.scene, camera);
      this.lastFrame = now;
      this.frames++;
      this.changed ||= running;
    }
    if (landscape.pending === 0) for (const resolve of this.waiting.splice(0)) resolve();
  }
}
