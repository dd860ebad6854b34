// Shows a plot's scan and ground side by side, at any time between frames. The viewer and the studio share it.

import { clamp } from '../../core/maths.js';
import { keepRecent } from '../../core/recent.js';
import type { Colouring, PlotFrame } from '../../culture/colouring.js';
import { type DrawnGround, drawGround } from '../../culture/drawing.js';
import { colouredGround } from '../../culture/plot-frame.js';
import type { FrameSource } from './frame-source.js';
import { type Playing, timeAfter } from './playing.js';

export interface Showing {
  readonly frameSource: FrameSource;
  readonly plot: string;
  /** In frames; a fraction blends two. */
  readonly time: number;
  readonly colouring: Colouring;
}

const HELD_BYTES = 250e6;
/** Pixels of the ground's picture while anything moves, and at rest. */
const [MOVING_PIXELS, RESTING_PIXELS] = [250_000, 1_800_000];
const REST = 200;

function mixed<Values extends Float32Array | Uint8Array>(from: Values, to: Values, share: number): Values {
  const values = from.slice() as Values;
  for (let i = 0; i < values.length; i++) values[i] += (to[i] - from[i]) * share;
  return values;
}

function paint(canvas: HTMLCanvasElement, pixels: Uint8ClampedArray<ArrayBuffer>, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext('2d')?.putImageData(new ImageData(pixels, width, height), 0, 0);
}

function nextPaint(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

export class Projector {
  private readonly camera = { heading: 20, pitch: 42, zoom: 1 };
  private readonly held: Map<string, Promise<PlotFrame>> = new Map();
  private readonly sizeWatch: ResizeObserver = new ResizeObserver(() => this.redraw());
  private wanted?: Showing;
  private shown?: Showing;
  private ground?: DrawnGround;
  private work?: Promise<void>;
  private stale: boolean = false;
  private sharpening?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly scan: HTMLCanvasElement,
    private readonly land: HTMLCanvasElement,
    private readonly onError: (error: unknown) => void,
  ) {
    this.sizeWatch.observe(land);
    land.onpointerdown = ({ pointerId }): void => land.setPointerCapture(pointerId);
    land.onpointermove = ({ pointerId, movementX, movementY }): void => {
      if (land.hasPointerCapture(pointerId)) this.turn(0.4 * movementX, 0.25 * movementY, 1);
    };
    land.onwheel = (event): void => {
      event.preventDefault();
      this.turn(0, 0, event.deltaY < 0 ? 1.12 : 1 / 1.12);
    };
    land.onkeydown = ({ key }): void => {
      const along = (less: string, more: string): number => Number(key === more) - Number(key === less);
      this.turn(10 * along('ArrowLeft', 'ArrowRight'), 5 * along('ArrowUp', 'ArrowDown'), 1.12 ** along('-', '+'));
    };
  }

  /** Resolves once it, or something asked for since, is on the screen. */
  show(showing: Showing): Promise<void> {
    if (showing.frameSource !== this.wanted?.frameSource) this.held.clear();
    this.wanted = showing;
    return this.redraw();
  }

  /** Moves time towards the last frame, while `onTime` gives true. */
  async play(from: number, frameSource: () => Playing, onTime: (time: number) => boolean): Promise<void> {
    for (let [time, before] = [from, await nextPaint()]; time < frameSource().last; ) {
      await this.work;
      const now = await nextPaint();
      [time, before] = [timeAfter(time, (now - before) / 1000, frameSource()), now];
      if (!onTime(time)) return;
    }
  }

  dispose(): void {
    this.sizeWatch.disconnect();
    clearTimeout(this.sharpening);
    this.wanted = undefined;
  }

  private turn(right: number, down: number, closer: number): void {
    const { camera } = this;
    camera.heading += right;
    camera.pitch = clamp(camera.pitch + down, 12, 90);
    camera.zoom = clamp(camera.zoom * closer, 0.7, 5);
    void this.redraw();
  }

  /** Requests that come while one is in hand collapse into one more. */
  private redraw(): Promise<void> {
    this.stale = true;
    const work = async (): Promise<void> => {
      clearTimeout(this.sharpening);
      this.land.ariaBusy = 'true';
      while (this.stale) {
        await nextPaint();
        this.stale = false;
        if (this.wanted && this.wanted !== this.shown) await this.load(this.wanted).catch(this.onError);
        this.draw(MOVING_PIXELS);
      }
      this.work = undefined;
      this.sharpening = setTimeout(() => {
        this.draw(RESTING_PIXELS);
        this.land.ariaBusy = String(!this.ground);
      }, REST);
    };
    this.work ??= work();
    return this.work;
  }

  private frameOf({ frameSource, plot }: Showing, index: number): Promise<PlotFrame> {
    const key = `${plot} ${index}`;
    const frame = this.held.get(key) ?? frameSource.frame(plot, index);
    frame.catch(() => this.held.delete(key));
    const { columns = 1024, rows = 1024 } = frameSource.plots.find(({ id }) => id === plot) ?? {};
    return keepRecent(this.held, key, frame, 2 + HELD_BYTES / (7 * columns * rows));
  }

  private async load(showing: Showing): Promise<void> {
    const { time, colouring } = showing;
    const [before, after] = await Promise.all(
      [Math.floor(time), Math.ceil(time)].map((index) => this.frameOf(showing, index)),
    );
    const heights = { ...before.heights, data: mixed(before.heights.data, after.heights.data, time % 1) };
    const colours = mixed(before.colours, after.colours, time % 1);
    const pixels = new Uint8ClampedArray(4 * heights.data.length).fill(255);
    for (let from = 0, to = 0; from < colours.length; to++) {
      pixels[to++] = colours[from++];
      pixels[to++] = colours[from++];
      pixels[to++] = colours[from++];
    }
    paint(this.scan, pixels, heights.columns, heights.rows);
    [this.ground, this.shown] = [colouredGround({ heights, colours }, colouring), showing];
  }

  private draw(mostPixels: number): void {
    const { clientWidth, clientHeight } = this.land;
    if (!this.ground || clientWidth * clientHeight === 0) return;
    const scale = Math.min(Math.max(1.5, devicePixelRatio), Math.sqrt(mostPixels / (clientWidth * clientHeight)));
    const [width, height] = [Math.ceil(clientWidth * scale), Math.ceil(clientHeight * scale)];
    paint(this.land, drawGround(this.ground, { ...this.camera, width, height }), width, height);
  }
}
