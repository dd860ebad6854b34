import type { Size } from 'verdure';
import { clamp } from 'verdure/internal';
import type { MapPoint } from './viewport.js';

const MOST_PIXELS_A_METRE = 16;
const KEY_MOVES: Readonly<Record<string, readonly [number, number, number]>> = {
  ArrowLeft: [60, 0, 1],
  ArrowRight: [-60, 0, 1],
  ArrowUp: [0, 60, 1],
  ArrowDown: [0, -60, 1],
  '+': [0, 0, 1.4],
  '=': [0, 0, 1.4],
  '-': [0, 0, 1 / 1.4],
};

/** Pans and zooms a map by mouse, touch and keys. */
export class MapCamera {
  centre: MapPoint = { x: 0, y: 0 };
  /** Beside the scale at which the whole world fits. */
  zoom: number = 1;
  size: Size = [1, 1];
  /** Whether the left button and one finger pan. */
  primary: boolean = true;
  private readonly pointers: Map<number, MapPoint> = new Map();

  constructor(
    private readonly element: HTMLElement,
    private readonly onMove: () => void,
    signal: AbortSignal,
  ) {
    element.addEventListener('pointerdown', (event) => this.press(event), { signal });
    element.addEventListener('wheel', (event) => this.wheel(event), { signal, passive: false });
    element.addEventListener('keydown', (event) => this.key(event), { signal });
    addEventListener('pointermove', (event) => this.drag(event), { signal });
    for (const name of ['pointerup', 'pointercancel'] as const)
      addEventListener(name, ({ pointerId }) => this.pointers.delete(pointerId), { signal });
  }

  /** CSS pixels a metre. */
  get scale(): number {
    const { clientWidth, clientHeight } = this.element;
    return this.zoom * 0.94 * Math.min(clientWidth / this.size[0], clientHeight / this.size[1]);
  }

  fit(size: Size): void {
    Object.assign(this, { size, zoom: 1, centre: { x: size[0] / 2, y: size[1] / 2 } });
    this.onMove();
  }

  placeAt(clientX: number, clientY: number): MapPoint {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const { centre, scale } = this;
    return { x: centre.x + (clientX - left - width / 2) / scale, y: centre.y - (clientY - top - height / 2) / scale };
  }

  /** Zooms by `factor`, and brings the ground that was under one point of the screen to another. */
  private move(from: MapPoint, to: MapPoint, factor: number): void {
    const held = this.placeAt(from.x, from.y);
    this.zoom = clamp(this.zoom * factor, 0.5, Math.max(2, (this.zoom * MOST_PIXELS_A_METRE) / this.scale));
    const now = this.placeAt(to.x, to.y);
    this.centre = {
      x: clamp(this.centre.x + held.x - now.x, 0, this.size[0]),
      y: clamp(this.centre.y + held.y - now.y, 0, this.size[1]),
    };
    this.onMove();
  }

  private press({ pointerId, pointerType, button, clientX: x, clientY: y }: PointerEvent): void {
    if (this.primary || button !== 0 || pointerType === 'touch') this.pointers.set(pointerId, { x, y });
  }

  private drag({ pointerId, pointerType, clientX: x, clientY: y }: PointerEvent): void {
    const from = this.pointers.get(pointerId);
    if (!from) return;
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    this.pointers.set(pointerId, { x, y });
    if (other)
      this.move(
        other,
        other,
        Math.hypot(x - other.x, y - other.y) / (Math.hypot(from.x - other.x, from.y - other.y) || 1),
      );
    if (other) this.move(from, { x: (from.x + x) / 2, y: (from.y + y) / 2 }, 1);
    else if (this.primary || pointerType !== 'touch') this.move(from, { x, y }, 1);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const at = { x: event.clientX, y: event.clientY };
    this.move(at, at, Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)));
  }

  private key(event: KeyboardEvent): void {
    if (!Object.hasOwn(KEY_MOVES, event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [across, down, factor] = KEY_MOVES[event.key];
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const middle = { x: left + width / 2, y: top + height / 2 };
    this.move(middle, { x: middle.x + across, y: middle.y + down }, factor);
  }
}
