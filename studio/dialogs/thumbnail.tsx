import type { VNode } from 'preact';
import { type BitmapData, LazyBitmap } from '../ui/bitmap.js';

interface TileProps {
  readonly title: string;
  readonly note?: string;
  /** Tiles with one identity share a picture. */
  readonly identity: string;
  readonly make: () => Promise<BitmapData>;
  readonly onClick: () => unknown;
  readonly pressed?: boolean;
  readonly badge?: string;
}

export function Thumbnail({ title, note, identity, make, onClick, pressed, badge }: TileProps): VNode {
  return (
    <button type="button" class="tile" aria-label={title} aria-pressed={pressed} onClick={() => onClick()}>
      <LazyBitmap name={identity} make={make} />
      {badge && <b class="badge">{badge}</b>}
      <strong>{title}</strong>
      {note && <small>{note}</small>}
    </button>
  );
}
