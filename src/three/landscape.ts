import {
  type Camera,
  Frustum,
  Group,
  Matrix4,
  type Mesh,
  PerspectiveCamera,
  type Ray,
  Vector3,
  type WebGLRenderer,
} from 'three';
import { clamp, smoothstep } from '../core/maths.js';
import { refuseUnknown } from '../core/options.js';
import type { Area } from '../world/area.js';
import { Daylight } from './daylight.js';
import { FarShadows } from './far-shadows.js';
import { Flora } from './flora.js';
import { GroundTextures } from './ground-textures.js';
import { Loader, type LoadTask } from './loader.js';
import { type BrushRing, Markers, type Overlay, showBrush, showOverlay } from './marks.js';
import { Mirror, waterInView } from './mirror.js';
import { Pebbles } from './pebbles.js';
import { pickGround } from './pick.js';
import type { Place, WorldProvider } from './provider.js';
import { BUDGETS, changedSettings, DEFAULT_SETTINGS, type LandscapeSettings } from './settings.js';
import { Spray } from './spray.js';
import { TerrainView } from './terrain-view.js';
import { Turf } from './turf.js';
import { SharedUniforms } from './uniforms.js';

/** A landscape's first settings, and its callbacks. */
export interface LandscapeOptions extends Partial<LandscapeSettings> {
  /** Called when something has arrived, and another frame would show more. */
  readonly onChange?: () => void;
  /** Called when the provider fails. Default: the error goes to the console. */
  readonly onError?: (error: unknown) => void;
}

/** Milliseconds after which a new world replaces the old even though finer chunks are still to come. */
const PATIENCE = { draft: 25, full: 4000 };
const RESTREAM = 100;

/**
 * A world in a three.js scene: ground, water, plants, sky and sun. Leave it at the origin, and call `update` before each frame.
 *
 * @example
 * ```ts
 * import { Scene } from 'three';
 * import { generate } from 'verdure';
 * import { Landscape } from 'verdure/three';
 *
 * const landscape = new Landscape({ quality: 'high' });
 * new Scene().add(landscape);
 * landscape.setWorld(await generate('valley'));
 * // Each frame: landscape.update(renderer, camera, seconds);
 * ```
 */
export class Landscape extends Group {
  private readonly shared = new SharedUniforms();
  private readonly daylight = new Daylight(this.shared);
  private readonly textures = new GroundTextures(this.shared);
  private readonly farShadows = new FarShadows(this.shared);
  private readonly turf = new Turf(this.shared);
  private readonly mirror = new Mirror(this.shared);
  private readonly pebbles = new Pebbles(this.shared);
  private readonly spray = new Spray(this.shared);
  private readonly markers = new Markers();
  private readonly loader: Loader;
  private readonly outlook = { eye: new Vector3(), frustum: new Frustum() };
  private readonly forward = new Vector3();
  private readonly onChange: () => void;
  private current: LandscapeSettings = DEFAULT_SETTINGS;
  private camera: Camera = new PerspectiveCamera();
  private streamed = 0;
  private shown: TerrainView | undefined;
  private coming: { terrain: TerrainView; since: number; done(): void } | undefined;
  private flora: Flora | undefined;
  private floraKey = '';
  private shadowsOf = '';

  constructor({ onChange = () => {}, onError = console.error, ...settings }: LandscapeOptions = {}) {
    super();
    this.onChange = onChange;
    const arrived = (): void => {
      // Choosing again after every arrival would cost more than the arrivals do.
      if (this.coming || !this.loader.hasQueue || performance.now() - this.streamed > RESTREAM)
        this.stream(this.camera);
      onChange();
    };
    this.loader = new Loader(arrived, onError);
    this.daylight.visible = false;
    this.add(this.daylight, this.turf, this.pebbles, this.spray, this.markers);
    this.set(settings);
  }

  get settings(): LandscapeSettings {
    return this.current;
  }

  /** The world on show. */
  get provider(): WorldProvider | undefined {
    return this.shown?.provider;
  }

  /** Chunks, tiles and models that are still to come. */
  get pending(): number {
    return this.loader.pending;
  }

  set(changes: Partial<LandscapeSettings>): void {
    this.current = changedSettings(this.current, changes);
    this.daylight.configure(this.current);
  }

  /** Resolves when the world has replaced the old one, has failed to load, or has been replaced by a newer. */
  setWorld(provider: WorldProvider, options: { draft?: boolean } = {}): Promise<void> {
    refuseUnknown('setWorld', options, { draft: true });
    const terrain = new TerrainView(provider, options.draft ?? false, this.shared);
    this.abandon();
    this.loader.retry();
    return new Promise((done) => {
      this.coming = { terrain, since: performance.now(), done };
      this.stream(this.camera);
    });
  }

  /** Asks again for the ground in `area`, or everywhere. With `plants`, they and the hills' shadows follow too. */
  refresh(area?: Area, options: { plants?: boolean } = {}): void {
    refuseUnknown('refresh', options, { plants: true });
    const { plants = !area } = options;
    for (const terrain of [this.shown, this.coming?.terrain]) {
      terrain?.ground.invalidate(area);
      if (plants) terrain?.surveyFreshness.spoil();
    }
    if (plants) this.flora?.mark('stale', area);
    this.loader.retry();
    this.stream(this.camera);
  }

  /** Lays a picture over the world, and hides the plants. */
  setOverlay(overlay: Overlay | null): void {
    showOverlay(this.shared, overlay);
  }

  setBrush(brush: BrushRing | null): void {
    showBrush(this.shared, brush);
  }

  /** `places` holds x and y by turns. */
  setMarkers(places: ArrayLike<number> | null): void {
    this.markers.show(places, (x, y) => this.heightAt(x, y, 'surface'));
  }

  /** The ground as it is drawn, or with `surface` any water over it. NaN until it has loaded. */
  heightAt(x: number, y: number, which: 'ground' | 'surface' = 'ground'): number {
    return this.shown?.ground.heightAt(x, y, which) ?? Number.NaN;
  }

  /** The nearest place where a walker of this radius is clear of the trunks and rocks round the camera. */
  clearOf(x: number, y: number, radius: number): [number, number] {
    return this.flora?.visible ? this.flora.clearOf(x, y, radius) : [x, y];
  }

  /** Where a ray in the scene's frame meets the ground or the water. */
  pick(ray: Ray): Place | null {
    return this.shown ? pickGround(this.shown.ground, ray) : null;
  }

  /** Chooses what to load and to show for a camera. It needs no GPU. */
  stream(camera: Camera): void {
    const { outlook } = this;
    this.camera = camera;
    this.streamed = performance.now();
    camera.updateWorldMatrix(true, false);
    camera.getWorldPosition(outlook.eye);
    camera.getWorldDirection(this.forward);
    outlook.frustum.setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    let jobs = this.coming ? this.advance(this.coming) : (this.shown?.update(outlook, this.current) ?? []);
    const { shown, flora, current } = this;
    if (shown) {
      shown.present(current);
      this.textures.present(shown.ground.materials);
      this.spray.follow(current.water ? shown.ground.leaves : []);
      this.shared.groundColour.value.fromArray(shown.ground.colourAround(outlook.eye, this.altitude));
      this.daylight.follow(outlook.eye, this.forward, this.altitude, shown.provider, current);
      const planted = current.plants && !shown.draft && this.shared.overlay.value.z === 0;
      if (flora) flora.visible = planted;
      this.turf.follow(shown.ground, outlook.eye, planted ? this.altitude : Infinity, BUDGETS[current.quality]);
      this.shared.woodland.value = flora?.visible
        ? shown.ground.woodsAround(outlook.eye) * smoothstep(22, 6, this.altitude)
        : 0;
      const more = flora?.visible ? flora.update(shown.ground, outlook, current) : [];
      // A world on its way out is asked for nothing more, and a draft for nothing that takes long.
      if (!this.coming && !shown.draft)
        jobs = [...jobs, ...more, ...this.textures.jobs(BUDGETS[current.quality].textures)];
    }
    this.loader.want(jobs);
    if (this.coming && this.loader.pending === 0) this.abandon();
  }

  /** Call it before each frame. `seconds` is the clock of the wind and the waves. */
  update(renderer: WebGLRenderer, camera: Camera, seconds: number = 0): void {
    this.shown?.ground.fade.tick(seconds);
    this.stream(camera);
    this.textures.prepare();
    this.shared.time.value = seconds;
    const { flora, current, outlook, altitude } = this;
    const { shadowMap, plantReach, fineGround } = BUDGETS[current.quality];
    const isStrewn = fineGround && !this.shown?.draft && this.shared.overlay.value.z === 0;
    this.pebbles.follow(isStrewn ? this.shown?.ground : undefined, outlook.eye, altitude);
    const casting = flora?.visible && current.shadows && altitude < 4000 ? flora : undefined;
    const state = JSON.stringify([casting?.id, casting?.changes, current]);
    if (state !== this.shadowsOf) this.farShadows.stale = true;
    this.shadowsOf = state;
    const radius = clamp(420 * plantReach + 1.3 * altitude, 200, 4000);
    const middle = this.forward
      .clone()
      .setY(0)
      .multiplyScalar(0.75 * radius)
      .add(outlook.eye);
    middle.y = this.heightAt(middle.x, -middle.z) || 0;
    this.farShadows.draw(renderer, () => casting?.farCasters() ?? [], middle, radius, shadowMap);
    this.reflect(renderer, camera);
  }

  override dispose(): void {
    this.loader.stop();
    this.abandon();
    this.setOverlay(null);
    for (const part of [this.shown, this.flora, this.daylight, this.textures, this.farShadows, this.turf, this.markers])
      part?.dispose();
    for (const part of [this.mirror, this.pebbles, this.spray]) part.dispose();
    this.removeFromParent();
  }

  private get altitude(): number {
    const { eye } = this.outlook;
    return Math.max(0, eye.y - (this.heightAt(eye.x, -eye.z, 'surface') || 0));
  }

  private reflect(renderer: WebGLRenderer, camera: Camera): void {
    const { shown, flora, current, outlook } = this;
    const water = waterInView(shown && current.water && !shown.draft ? shown.ground.leaves : [], outlook);
    const meshes = (frustum: Frustum): Mesh[] => [
      this.daylight.heavens,
      ...(shown?.ground.reflections(water.level, frustum, outlook.eye) ?? []),
      ...(flora?.visible ? flora.reflections(frustum) : []),
    ];
    this.mirror.draw(renderer, camera, water, meshes, BUDGETS[current.quality].mirror);
  }

  private abandon(): void {
    this.coming?.terrain.dispose();
    this.coming?.done();
    this.coming = undefined;
  }

  /** Loads the coming world, and shows it once it is ready. */
  private advance({ terrain, since, done }: NonNullable<Landscape['coming']>): LoadTask[] {
    const jobs = terrain.update(this.outlook, this.current);
    const awaited = jobs.some(({ subject }) => !this.loader.hasFailed(subject));
    const late = performance.now() - since > PATIENCE[terrain.draft ? 'draft' : 'full'];
    if (!terrain.drawable || (awaited && this.shown && !late)) return jobs;
    this.shown?.dispose();
    this.shown = terrain;
    this.coming = undefined;
    this.daylight.visible = true;
    this.set({ season: terrain.provider.season });
    this.add(terrain.ground);
    if (!terrain.draft) this.plant(terrain.provider);
    terrain.ground.onReshape = (area): void => {
      this.flora?.mark('unseated', area);
      this.turf.mark(area);
      this.pebbles.mark(area);
    };
    done();
    this.onChange();
    return jobs;
  }

  /** With the same assets, the old plants stand until the new ones arrive. */
  private plant({ assets = [], instances, size }: WorldProvider): void {
    const key =
      instances && assets.length > 0
        ? JSON.stringify([
            assets.map(({ model, ...rest }) => [rest, model?.reduce((sum, byte) => (31 * sum + byte) | 0, 0)]),
            size,
          ])
        : '';
    if (key !== this.floraKey) {
      this.flora?.dispose();
      this.flora = key ? new Flora(assets, this.shared) : undefined;
      if (this.flora) this.add(this.flora);
    }
    this.floraKey = key;
    this.flora?.mark('stale');
    this.flora?.mark('unseated');
  }
}
