import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const RESTORE_MS = 2500;

interface CanvasProps {
  readonly key: number;
  readonly ref: RefObject<HTMLCanvasElement | null>;
}

/**
 * Runs `draw`, which returns its clean-up, on a canvas that takes the given props.
 * A browser need not give a lost WebGL context back, and then a new canvas takes the place of the old.
 */
export function useCanvas(draw: (canvas: HTMLCanvasElement) => (() => void) | undefined): CanvasProps {
  const ref = useRef<HTMLCanvasElement>(null);
  const [key, setKey] = useState(0);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const life = new AbortController();
    let waiting: ReturnType<typeof setTimeout> | undefined;
    const wait = (): void => {
      waiting = setTimeout(() => setKey(key + 1), RESTORE_MS);
    };
    canvas.addEventListener('webglcontextlost', wait, { signal: life.signal });
    canvas.addEventListener('webglcontextrestored', () => clearTimeout(waiting), { signal: life.signal });
    const stop = draw(canvas);
    return () => {
      life.abort();
      clearTimeout(waiting);
      stop?.();
    };
  }, [key]);
  return { key, ref };
}
