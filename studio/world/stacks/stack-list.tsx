import { Eye, EyeOff, GripVertical } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from 'verdure/internal';
import { ARROWS, REMOVING_KEYS } from '../../controls/value-drag.js';
import { Bitmap, type BitmapData } from '../../ui/bitmap.js';
import { Button } from '../../ui/button.js';
import { beginDrag } from '../../ui/dragging.js';

/** One row of a stack: a step, a material or a mask. What it cannot do is left out. */
export interface StackItem {
  /** Stays with it through edits. */
  readonly key: string | number;
  readonly title: string;
  readonly detail: string;
  readonly picture?: BitmapData;
  /** A second picture, of where it lies; null while there is none. */
  readonly place?: BitmapData | null;
  readonly isSelected: boolean;
  readonly isOn?: boolean;
  select(): void;
  setOn?(isOn: boolean): void;
  /** `to` is its place in the list afterwards. */
  move?(to: number): void;
  duplicate?(): void;
  remove?(): void;
}

const ROW_HINT = 'Drag to reorder, or press Alt with an arrow key. Ctrl+D duplicates it, and Delete removes it.';
/** In CSS pixels: a drag this near the list's end scrolls it. */
const SCROLLING_EDGE = 24;

/** The place that the row `from` would have if it were let go at this height. */
function placeUnder(list: HTMLElement, from: number, clientY: number): number {
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollBy(0, clientY - clamp(clientY, top + SCROLLING_EDGE, bottom - SCROLLING_EDGE));
  const middles = [...list.children].map((row) => row.getBoundingClientRect()).map(({ y, height }) => y + height / 2);
  return middles.filter((middle, index) => index !== from && middle < clientY).length;
}

export function StackList({ label, items }: { readonly label: string; readonly items: readonly StackItem[] }): VNode {
  const list = useRef<HTMLUListElement>(null);
  const latest = useRef(items);
  const keepsFocus = useRef(false);
  const [dragged, setDragged] = useState<{ from: number; to: number }>();
  const selected = items.findIndex(({ isSelected }) => isSelected);
  latest.current = items;
  useLayoutEffect(() => {
    const row = list.current?.children[selected]?.querySelector('button');
    row?.scrollIntoView({ block: 'nearest' });
    if (keepsFocus.current) row?.focus();
    keepsFocus.current = false;
  }, [selected, items.length]);

  const press = (event: PointerEvent, { key, title }: StackItem, from: number): void => {
    // A finger scrolls the list, unless it holds the grip.
    if (event.pointerType === 'touch' && !(event.target as Element).closest('.grip')) return;
    let to = from;
    beginDrag(event, {
      label: `moving ${title}`,
      move({ clientY }: PointerEvent): void {
        to = placeUnder(list.current as HTMLElement, from, clientY);
        setDragged({ from, to });
      },
      release(): void {
        setDragged(undefined);
        // Another tab may have changed the list meanwhile.
        if (to !== from)
          latest.current.find((item) => item.key === key)?.move?.(Math.min(to, latest.current.length - 1));
      },
      cancel: () => setDragged(undefined),
    });
  };
  const actionFor = ({ key, altKey, ctrlKey, metaKey }: KeyboardEvent, index: number): (() => void) | undefined => {
    const [item, to] = [items[index], index - (ARROWS.get(key)?.[1] ?? 0)];
    if (to !== index) return altKey ? (): void => items[to] && item.move?.(to) : (): void => items[to]?.select();
    if (REMOVING_KEYS.includes(key)) return item.remove;
    return (ctrlKey || metaKey) && key === 'd' ? item.duplicate : undefined;
  };
  const onKey = (event: KeyboardEvent, index: number): void => {
    const action = actionFor(event, index);
    if (!action) return;
    event.preventDefault();
    keepsFocus.current = true;
    action();
  };
  const lookOf = ({ isSelected, isOn }: StackItem, index: number): string => {
    const { from, to } = dragged ?? { from: -1, to: -1 };
    const target = index === to && to !== from && (to < from ? 'drop-above' : 'drop-below');
    return [isSelected && 'selected', isOn === false && 'off', index === from && 'dragged', target]
      .filter(Boolean)
      .join(' ');
  };
  return (
    <ul ref={list} class="stack" aria-label={label}>
      {items.map((item, index) => (
        <li key={item.key} class={lookOf(item, index)} aria-label={item.title}>
          <button
            type="button"
            aria-label={item.title}
            aria-pressed={item.isSelected}
            data-hint={item.move && ROW_HINT}
            onClick={item.select}
            onPointerDown={(event) => item.move && press(event, item, index)}
            onKeyDown={(event) => onKey(event, index)}
          >
            <i class="grip">{item.move && <GripVertical size={12} />}</i>
            <Bitmap picture={item.picture} />
            {item.place !== undefined && <Bitmap picture={item.place ?? undefined} />}
            <span>
              <b>{item.title}</b>
              <small>{item.detail}</small>
            </span>
          </button>
          {item.setOn && (
            <Button
              kind="icon"
              icon={item.isOn ? Eye : EyeOff}
              label={`Switch ${item.title} ${item.isOn ? 'off' : 'on'}`}
              onClick={() => item.setOn?.(!item.isOn)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
