import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';

export interface Pixels {
  readonly window: { readonly columns: number; readonly rows: number };
  /** RGBA. */
  readonly pixels: Uint8Array;
}

export function paintCanvas(
  canvas: HTMLCanvasElement,
  { window: { columns, rows }, pixels }: Pixels,
): HTMLCanvasElement {
  Object.assign(canvas, { width: columns, height: rows });
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(pixels), columns, rows), 0, 0);
  return canvas;
}

export function Bitmap({ picture }: { readonly picture: Pixels | undefined }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current && picture) paintCanvas(canvas.current, picture);
  }, [picture]);
  return <canvas ref={canvas} class={picture ? 'bitmap' : 'bitmap waiting'} width={1} height={1} />;
}

const MOST_REMEMBERED = 200;
const remembered = new Map<string, Pixels>();
let queue: Promise<unknown> = Promise.resolve();

interface LazyProps {
  /** Pictures with one name are made once. */
  readonly name: string;
  readonly make: () => Promise<Pixels>;
}

/** A picture that is made when it scrolls into sight, one at a time, and not at all if it has gone by its turn. */
export function LazyBitmap({ name, make }: LazyProps): VNode {
  const holder = useRef<HTMLSpanElement>(null);
  const [made, setMade] = useState<{ name: string; picture?: Pixels; fault?: string }>();
  useEffect(() => {
    let isWanted = true;
    const load = async (): Promise<void> => {
      if (!isWanted) return;
      const picture = remembered.get(name) ?? (await make());
      remembered.set(name, picture);
      if (remembered.size > MOST_REMEMBERED) remembered.delete([...remembered.keys()][0]);
      setMade({ name, picture });
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      queue = queue.then(load).catch((error) => setMade({ name, fault: messageOf(error) }));
    });
    if (holder.current && !remembered.has(name)) observer.observe(holder.current);
    return () => {
      isWanted = false;
      observer.disconnect();
    };
  }, [name]);
  return (
    <span ref={holder} class="lazy-bitmap">
      {made?.name === name && made.fault ? (
        <small>{made.fault}</small>
      ) : (
        <Bitmap picture={remembered.get(name) ?? made?.picture} />
      )}
    </span>
  );
}
