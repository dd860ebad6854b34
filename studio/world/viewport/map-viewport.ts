import type { Area, Size } from 'verdure';
import { clamp, type Window } from 'verdure/internal';
import type { Subject } from '../../engine/generated.js';
import type { StagePicture } from '../../engine/pictures.js';
import type { Shown } from '../../state/generation.js';
import { paintCanvas } from '../../ui/bitmap.js';
import { distance } from '../../ui/format.js';
import { frames, legend, tintWindows } from '../view-state.js';
import { MapCamera } from './map-camera.js';
import type { MapPoint, Pointer, Ring, Tint, Viewport } from './viewport.js';

interface Sheet {
  readonly window: Window;
  readonly canvas: HTMLCanvasElement;
}

const DRAFT_PIXELS = 193;
const MOST_DETAIL_PIXELS = 1600;
const SETTLE_MS = 140;

function sheetOf(picture: Tint): Sheet {
  return { window: picture.window, canvas: paintCanvas(document.createElement('canvas'), picture) };
}

/** The part of a window's lattice that covers an area; undefined if they do not meet. */
function cropped({ spacing, west, north, columns, rows }: Window, { x, y, width, height }: Area): Window | undefined {
  const [left, top] = [
    Math.max(west, Math.floor(x / spacing) - 1),
    Math.min(north, Math.ceil((y + height) / spacing) + 1),
  ];
  const right = Math.min(west + columns - 1, Math.ceil((x + width) / spacing) + 1);
  const bottom = Math.max(north - rows + 1, Math.floor(y / spacing) - 1);
  return right > left && top > bottom
    ? { spacing, west: left, north: top, columns: right - left + 1, rows: top - bottom + 1 }
    : undefined;
}

/** The world from straight above. It needs no WebGL, and sharpens to the screen's pixels at any zoom. */
export class MapViewport implements Viewport {
  private readonly camera: MapCamera;
  private readonly life: AbortController = new AbortController();
  private readonly observer: ResizeObserver = new ResizeObserver(() => this.moved());
  private source?: { readonly world: Shown; readonly stage: Subject };
  /** The whole world, and then the part in sight. */
  private sheets: Sheet[] = [];
  private tints: Sheet[] = [];
  private ring: Ring | null = null;
  private markers: Float32Array | null = null;
  private frame: number = 0;
  private settling?: ReturnType<typeof setTimeout>;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.camera = new MapCamera(canvas, () => this.moved(), this.life.signal);
    this.observer.observe(canvas);
  }

  async show(world: Shown, stage: Subject): Promise<void> {
    const source = { world, stage };
    const isSameSize = world.size.every((side, axis) => Math.abs(side / this.camera.size[axis] - 1) < 0.03);
    const whole = await this.picture(source, world.isDraft ? DRAFT_PIXELS : this.fittedPixels(world.size));
    const detail = isSameSize && !world.isDraft ? await this.detail(source, whole.window) : [];
    if (this.life.signal.aborted) return;
    this.source = source;
    this.setSheets([sheetOf(whole), ...detail]);
    legend.value = whole.legend;
    if (!isSameSize) this.camera.fit(world.size);
    this.draw();
  }

  refresh(area: Area): void {
    const { source } = this;
    for (const { window, canvas } of this.sheets) {
      const part = cropped(window, area);
      // Arrows are laid out over a whole picture, and do not follow a brush.
      if (!source || !part || source.stage === 'wind') continue;
      this.picture(source, part).then(
        (picture) => {
          canvas
            .getContext('2d')
            ?.drawImage(sheetOf(picture).canvas, part.west - window.west, window.north - part.north);
          this.redraw();
        },
        () => undefined,
      );
    }
  }

  pick(clientX: number, clientY: number): MapPoint | null {
    const { x, y } = this.camera.placeAt(clientX, clientY);
    const [width, height] = this.camera.size;
    return this.source && x >= 0 && y >= 0 && x <= width && y <= height ? { x, y } : null;
  }

  grip(place: MapPoint, down: Pointer): (now: Pointer) => MapPoint {
    const held = this.camera.placeAt(down.clientX, down.clientY);
    return ({ clientX, clientY }) => {
      const { x, y } = this.camera.placeAt(clientX, clientY);
      return { x: place.x + x - held.x, y: place.y + y - held.y };
    };
  }

  project({ x, y }: MapPoint): MapPoint {
    const { centre, scale } = this.camera;
    const { clientWidth, clientHeight } = this.canvas;
    return { x: clientWidth / 2 + (x - centre.x) * scale, y: clientHeight / 2 - (y - centre.y) * scale };
  }

  focus(): MapPoint & { span: number } {
    const { centre, scale } = this.camera;
    return { ...centre, span: Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / scale };
  }

  setTints(pictures: readonly Tint[]): void {
    this.tints = pictures.map(sheetOf);
    this.redraw();
  }

  setRing(ring: Ring | null): void {
    this.ring = ring;
    this.redraw();
  }

  setMarkers(xy: Float32Array | null): void {
    this.markers = xy;
    this.redraw();
  }

  setToolInHand(isInHand: boolean): void {
    this.camera.primary = !isInHand;
  }

  overview(): void {
    this.camera.fit(this.camera.size);
  }

  snapshot(): Promise<Blob | null> {
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  dispose(): void {
    this.life.abort();
    this.observer.disconnect();
    clearTimeout(this.settling);
    cancelAnimationFrame(this.frame);
  }

  private setSheets(sheets: Sheet[]): void {
    this.sheets = sheets;
    tintWindows.value = sheets.map(({ window }) => window);
  }

  private picture({ world, stage }: { world: Shown; stage: Subject }, extent: Window | number): Promise<StagePicture> {
    return world.engine.call((engine) => engine.picture(world.id, stage, extent, true));
  }

  /** About the screen's pixels across the whole world, before any zoom. */
  private fittedPixels([width, height]: Size): number {
    const scale = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    return Math.round(
      clamp(0.94 * scale * devicePixelRatio * Math.max(width, height), DRAFT_PIXELS, MOST_DETAIL_PIXELS),
    );
  }

  /** A sheet of what is in sight, if the whole world's would look soft. */
  private async detail(source: { world: Shown; stage: Subject }, whole: Window): Promise<Sheet[]> {
    const { centre, scale, size } = this.camera;
    const [width, height] = [this.canvas.clientWidth / scale, this.canvas.clientHeight / scale];
    const spacing = Math.max(1 / (scale * devicePixelRatio), Math.max(width, height) / MOST_DETAIL_PIXELS);
    if (!(spacing < whole.spacing / 1.2)) return [];
    const [columns, rows] = size.map((side) => Math.floor(side / spacing) + 1);
    const sight = { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
    const window = cropped({ spacing, west: 0, north: rows - 1, columns, rows }, sight);
    return window ? [sheetOf(await this.picture(source, window))] : [];
  }

  private moved(): void {
    this.redraw();
    clearTimeout(this.settling);
    this.settling = setTimeout(async () => {
      const { source } = this;
      const detail =
        source && !source.world.isDraft && (await this.detail(source, this.sheets[0].window).catch(() => undefined));
      if (!detail || source !== this.source) return;
      this.setSheets([this.sheets[0], ...detail]);
      this.redraw();
    }, SETTLE_MS);
  }

  private redraw(): void {
    if (!this.life.signal.aborted) this.frame ||= requestAnimationFrame(() => this.draw());
  }

  private draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { canvas, ring, markers } = this;
    const { centre, scale } = this.camera;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    });
    const pen = canvas.getContext('2d');
    if (!pen || !this.source) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const onScreen = (x: number, y: number): [number, number] => [
      width / 2 + (x - centre.x) * scale,
      height / 2 - (y - centre.y) * scale,
    ];
    const frameOf = ({ spacing, west, north, columns, rows }: Window): [number, number, number, number] => [
      ...onScreen((west - 0.5) * spacing, (north + 0.5) * spacing),
      columns * spacing * scale,
      rows * spacing * scale,
    ];
    for (const { window, canvas: image } of this.sheets) pen.drawImage(image, ...frameOf(window));
    pen.save();
    // The finest comes first, and keeps the coarser ones out of its part.
    for (const { window, canvas: image } of this.tints.toReversed()) {
      pen.drawImage(image, ...frameOf(window));
      pen.beginPath();
      pen.rect(0, 0, width, height);
      pen.rect(...frameOf(window));
      pen.clip('evenodd');
    }
    pen.restore();
    Object.assign(pen, { fillStyle: '#ffe27a', strokeStyle: '#0009', lineWidth: 1 });
    for (let i = 0; markers && i < markers.length; i += 2) {
      pen.beginPath();
      pen.arc(...onScreen(markers[i], markers[i + 1]), 2.4, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    if (ring) {
      pen.beginPath();
      pen.arc(...onScreen(ring.x, ring.y), ring.radius * scale, 0, 2 * Math.PI);
      Object.assign(pen, { lineWidth: 3.5 }).stroke();
      Object.assign(pen, { strokeStyle: ring.colour, lineWidth: 1.5 }).stroke();
    }
    this.drawScaleBar(pen, height);
    frames.value = frames.peek() + 1;
  }

  private drawScaleBar(pen: CanvasRenderingContext2D, height: number): void {
    const most = 120 / this.camera.scale;
    const power = 10 ** Math.floor(Math.log10(most));
    const metres = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
    Object.assign(pen, { fillStyle: '#fff', font: '11px Inter, sans-serif', shadowColor: '#000', shadowBlur: 3 });
    pen.fillRect(16, height - 56, metres * this.camera.scale, 2);
    pen.fillText(distance(metres), 16, height - 62);
  }
}
