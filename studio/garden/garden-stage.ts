import { effect } from '@preact/signals';
import { PerspectiveCamera, Plane, Raycaster, Vector2, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Planting } from 'verdure/plants';
import { quality } from '../state/choices.js';
import { attempt } from '../state/notices.js';
import { type BedPlant, plantings, season, ticks } from './bed.js';
import { GardenScene } from './garden-scene.js';
import { choosePlant, chosen, fullExtent, isGrowing, live, sow } from './garden-state.js';

const LAWN = new Plane(new Vector3(0, 1, 0), 0);
const CLICK_PIXELS = 5;
const GLIDE_SECONDS = 0.12;

/** Draws the garden when something has changed, and every frame while time runs. */
export class GardenStage {
  private readonly renderer: WebGLRenderer;
  private readonly scene: GardenScene = new GardenScene(quality.peek() === 'low' ? 1024 : 2048);
  private readonly camera: PerspectiveCamera = new PerspectiveCamera(32);
  private readonly controls: OrbitControls;
  private readonly life: AbortController = new AbortController();
  private readonly observer: ResizeObserver = new ResizeObserver(() => this.resize());
  private readonly stops: (() => void)[];
  /** Where the camera is gliding to, and what it last framed. */
  private goal?: { readonly centre: Vector3; readonly distance: number };
  private framed?: { readonly x: number; readonly z: number; readonly distance: number };
  private frame: number = 0;
  private lastFrame?: number;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.camera.position.set(0, 0.36, 2.2);
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), {
      maxPolarAngle: 1.55,
      minDistance: 0.08,
      maxDistance: 250,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener('change', () => this.request());
    this.controls.addEventListener('start', () => {
      this.goal = undefined;
    });
    this.listen();
    this.observer.observe(canvas);
    this.stops = [
      effect(() => this.frameChosen(chosen.value)),
      effect(() => {
        void [ticks.value, chosen.value, isGrowing.value];
        this.request();
      }),
    ];
  }

  dispose(): void {
    this.life.abort();
    cancelAnimationFrame(this.frame);
    for (const stop of this.stops) stop();
    this.observer.disconnect();
    this.controls.dispose();
    this.scene.release();
    this.renderer.dispose();
  }

  private listen(): void {
    const options = { signal: this.life.signal };
    const down = new Vector2();
    this.canvas.addEventListener('webglcontextrestored', () => this.request(), options);
    this.canvas.addEventListener('pointerdown', ({ clientX, clientY }) => down.set(clientX, clientY), options);
    const chooseThere = (event: MouseEvent): void => {
      if (down.distanceTo(new Vector2(event.clientX, event.clientY)) < CLICK_PIXELS)
        choosePlant((this.plantAt(event) ?? chosen.peek())?.id);
    };
    const sowThere = (event: MouseEvent): void => {
      const [dna, place] = [chosen.peek()?.plant.seed.dna, this.rayAt(event).ray.intersectPlane(LAWN, new Vector3())];
      if (dna && place && place.length() < 200 && !this.plantAt(event))
        void attempt(() => sow(dna, { at: [place.x, place.z] }));
    };
    this.canvas.addEventListener('click', chooseThere, options);
    this.canvas.addEventListener('dblclick', sowThere, options);
  }

  private rayAt({ offsetX, offsetY }: MouseEvent): Raycaster {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * offsetX) / this.canvas.clientWidth - 1, 1 - (2 * offsetY) / this.canvas.clientHeight),
      this.camera,
    );
    return caster;
  }

  private plantAt(event: MouseEvent): BedPlant | undefined {
    const targets = this.scene.targets();
    const [hit] = this.rayAt(event).intersectObjects([...targets.keys()], false);
    const [, found] = [...targets].find(([mesh]) => mesh === hit?.object) ?? [];
    return plantings.peek().find((planting) => planting === found);
  }

  /** A gene's slider leaves the camera where the user put it, until the plant is quite another size. */
  private frameChosen(planting: Planting | undefined): void {
    if (!planting) return;
    const { x, z } = planting;
    const { height, radius } = fullExtent(planting);
    const distance = 0.35 + 2.5 * Math.max(height, 1.5 * radius);
    const before = this.framed;
    if (before?.x === x && before.z === z && Math.abs(Math.log(distance / before.distance)) < 0.4) return;
    this.framed = { x, z, distance };
    this.goal = { centre: new Vector3(x, 0.52 * height, z), distance };
    if (!before) this.glide(Infinity);
  }

  private glide(seconds: number): void {
    const { goal, camera, controls } = this;
    if (!goal) return;
    const share = 1 - Math.exp(-seconds / GLIDE_SECONDS);
    const offset = camera.position.clone().sub(controls.target);
    offset.multiplyScalar((goal.distance / offset.length()) ** share);
    camera.position.copy(controls.target.lerp(goal.centre, share)).add(offset);
    const left = controls.target.distanceTo(goal.centre) + Math.abs(offset.length() - goal.distance);
    if (left < 0.002 * goal.distance) this.goal = undefined;
    controls.update();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, quality.peek() === 'low' ? 1 : 2));
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / Math.max(1, clientHeight);
    this.request();
  }

  private request(): void {
    if (!this.life.signal.aborted) this.frame ||= requestAnimationFrame((now) => this.draw(now));
  }

  private draw(now: number): void {
    const seconds = (now - (this.lastFrame ?? now - 16)) / 1000;
    if (isGrowing.peek()) live(seconds);
    this.glide(seconds);
    const distance = this.controls.getDistance();
    Object.assign(this.camera, { near: distance / 50, far: 700 + distance }).updateProjectionMatrix();
    this.scene.sync(plantings.peek(), chosen.peek(), season.peek());
    this.scene.focus(this.controls.target, distance);
    this.renderer.render(this.scene, this.camera);
    const goesOn = isGrowing.peek() || this.goal !== undefined;
    [this.frame, this.lastFrame] = [0, goesOn ? now : undefined];
    if (goesOn) this.request();
  }
}
