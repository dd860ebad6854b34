import pLimit from 'p-limit';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { keepRecent, messageOf } from 'verdure/internal';

export interface BitmapData {
  readonly window: { readonly columns: number; readonly rows: number };
  /** RGBA. */
  readonly pixels: Uint8Array;
}

export function paintCanvas(
  canvas: HTMLCanvasElement,
  { window: { columns, rows }, pixels }: BitmapData,
): HTMLCanvasElement {
  Object.assign(canvas, { width: columns, height: rows });
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(pixels), columns, rows), 0, 0);
  return canvas;
}

/** How many samples a side a picture needs, to be sharp at so many CSS pixels. */
export function thumbnailSamples(width: number): number {
  return Math.max(17, Math.round(width * Math.min(devicePixelRatio, 2)));
}

export function Bitmap({ picture }: { readonly picture: BitmapData | undefined }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current && picture) paintCanvas(canvas.current, picture);
  }, [picture]);
  return <canvas ref={canvas} class={picture ? 'bitmap' : 'bitmap waiting'} width={1} height={1} />;
}

const MOST_REMEMBERED = 200;
const remembered = new Map<string, BitmapData>();
/** The pictures in sight that are still to be made, by their holders. */
const waiting = new Map<Element, () => Promise<void>>();
const turns = pLimit(1);

/** In reading order, since they come into sight in none. */
async function makeFirst(): Promise<void> {
  const [first] = [...waiting].sort(([a], [b]) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  if (!first) return;
  waiting.delete(first[0]);
  await first[1]();
}

interface LazyProps {
  /** Pictures with one name are made once. */
  readonly name: string;
  readonly make: () => Promise<BitmapData>;
}

/** A picture that is made when it scrolls into sight, one at a time, and not at all if it has gone by its turn. */
export function LazyBitmap({ name, make }: LazyProps): VNode {
  const holder = useRef<HTMLSpanElement>(null);
  const [made, setMade] = useState<{ name: string; picture?: BitmapData; fault?: string }>();
  useEffect(() => {
    const element = holder.current as Element;
    const load = async (): Promise<void> => {
      const picture = remembered.get(name) ?? (await make());
      keepRecent(remembered, name, picture, MOST_REMEMBERED);
      setMade({ name, picture });
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      waiting.set(element, () => load().catch((error) => setMade({ name, fault: messageOf(error) })));
      // Those that come into sight together are all waiting by then.
      setTimeout(() => turns(makeFirst));
    });
    if (!remembered.has(name)) observer.observe(element);
    return () => {
      waiting.delete(element);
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
