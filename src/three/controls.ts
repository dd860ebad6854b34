import { type PerspectiveCamera, Raycaster, Vector2 } from 'three';
import { clamp, RADIANS_PER_DEGREE } from '../core/maths.js';
import type { Landscape } from './landscape.js';
import { Navigator, type ViewControls } from './navigator.js';
import type { Place } from './provider.js';

/** Ahead, right, up, and turning, by the key's place on the keyboard. */
const KEYS: Readonly<Record<string, readonly number[]>> = {
  KeyW: [1, 0, 0, 0],
  ArrowUp: [1, 0, 0, 0],
  KeyS: [-1, 0, 0, 0],
  ArrowDown: [-1, 0, 0, 0],
  KeyA: [0, -1, 0, 0],
  KeyD: [0, 1, 0, 0],
  KeyE: [0, 0, 1, 0],
  KeyQ: [0, 0, -1, 0],
  ArrowLeft: [0, 0, 0, -1],
  ArrowRight: [0, 0, 0, 1],
};
const ZOOM_KEYS: Readonly<Record<string, number>> = { '+': 0.8, '=': 0.8, '-': 1.25 };
/** Degrees for a drag over the view's height, and for a second of a key. */
const DRAG_TURN = 140;
const KEY_TURN = 80;
const HURRY = 4;

/** Orbit, fly and walk by mouse, touch and keyboard. Call `update` each frame. */
export class Controls extends Navigator implements ViewControls {
  primary = true;
  enabled = true;
  private readonly pointers = new Map<number, Vector2>();
  private readonly held = new Set<string>();
  private readonly listening = new AbortController();
  private hurrying = false;

  constructor(
    camera: PerspectiveCamera,
    private readonly element: HTMLElement,
    private readonly ground: Landscape,
    onChange: () => void = () => {},
  ) {
    super(camera, ground, onChange);
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      handle: (event: HTMLElementEventMap[Name]) => void,
    ): void => element.addEventListener(name, handle, { signal: this.listening.signal, passive: false });
    element.style.touchAction = 'none';
    if (element.tabIndex < 0) element.tabIndex = 0;
    on('pointerdown', (event) => this.press(event));
    on('pointermove', (event) => this.drag(event));
    for (const name of ['pointerup', 'pointercancel'] as const)
      on(name, ({ pointerId }) => this.pointers.delete(pointerId));
    on('wheel', (event) => this.wheel(event));
    on('contextmenu', (event) => event.preventDefault());
    on('keydown', (event) => this.key(event));
    on('keyup', (event) => this.key(event));
    on('blur', () => this.held.clear());
  }

  /** Whether a key is moving the camera. */
  get moving(): boolean {
    return this.held.size > 0;
  }

  update(seconds: number): void {
    if (this.moving) {
      const sum = (axis: number): number => [...this.held].reduce((total, code) => total + KEYS[code][axis], 0);
      if (sum(3) !== 0) this.turn(sum(3) * KEY_TURN * seconds, 0);
      if (sum(0) || sum(1) || sum(2)) this.travel(sum(0), sum(1), sum(2), seconds * (this.hurrying ? HURRY : 1));
    }
    this.apply();
  }

  /** The ground or water under a pointer. */
  pick(clientX: number, clientY: number): Place | null {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return this.ground.pick(caster.ray);
  }

  dispose(): void {
    this.listening.abort();
  }

  private press({ pointerId, clientX, clientY, isTrusted }: PointerEvent): void {
    this.pointers.set(pointerId, new Vector2(clientX, clientY));
    this.release();
    this.element.focus({ preventScroll: true });
    // Only a real pointer can be captured.
    if (isTrusted) this.element.setPointerCapture(pointerId);
  }

  private drag({ pointerId, clientX, clientY, buttons, shiftKey }: PointerEvent): void {
    const last = this.pointers.get(pointerId);
    if (!last) return;
    const now = new Vector2(clientX, clientY);
    this.pointers.set(pointerId, now);
    if (!this.enabled) return;
    const { x: right, y: down } = now
      .clone()
      .sub(last)
      .divideScalar(this.element.clientHeight || 1);
    const other = [...this.pointers.values()].find((place) => place !== now);
    if (other) this.pinch(last.sub(other), now.clone().sub(other), right / 2, down / 2);
    else if (buttons & 1 && !this.primary) return;
    else if (this.mode === 'orbit' && (buttons & 4 || shiftKey || (buttons & 2 && this.primary))) this.pan(right, down);
    else this.turn(right * DRAG_TURN, -down * DRAG_TURN);
  }

  /** Two fingers drag, pinch and twist the ground; on foot and in flight, a drag moves the eye. */
  private pinch(before: Vector2, after: Vector2, right: number, down: number): void {
    if (this.mode !== 'orbit') {
      this.travel(-down, right, 0, 8);
      return;
    }
    this.pan(right, down);
    this.turn(Math.atan2(after.cross(before), after.dot(before)) / RADIANS_PER_DEGREE, 0);
    if (before.length() > 0 && after.length() > 0) this.zoom(before.length() / after.length());
  }

  private wheel(event: WheelEvent): void {
    if (!this.enabled) return;
    event.preventDefault();
    const notches = clamp(event.deltaY / (event.deltaMode === 0 ? 100 : 3), -4, 4);
    if (this.mode === 'orbit') this.zoom(1.18 ** notches, this.pick(event.clientX, event.clientY));
    else this.travel(-notches, 0, 0, 0.3);
  }

  private key(event: KeyboardEvent): void {
    this.hurrying = event.shiftKey;
    if (event.type === 'keyup') this.held.delete(event.code);
    if (event.type === 'keyup' || !this.enabled || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code in KEYS) this.held.add(event.code);
    else if (event.key in ZOOM_KEYS) this.zoom(ZOOM_KEYS[event.key]);
    else return;
    event.preventDefault();
    this.onChange();
  }
}
