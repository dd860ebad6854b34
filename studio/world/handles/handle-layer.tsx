// Handles float over the view, so the map and the 3D view share them.
import { Move, RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { distance, lerp, type Point } from 'verdure/internal';
import type { RecipeField } from '../../controls/field.js';
import { type Placed, placed } from '../../controls/placed.js';
import { propertiesOf } from '../../controls/schema.js';
import { ARROWS, dragValue, REMOVING_KEYS } from '../../controls/value-drag.js';
import { shown } from '../../state/generation.js';
import { values } from '../../state/recipe.js';
import { valueAtPath } from '../../state/values.js';
import { titled } from '../../ui/format.js';
import { toolInHand } from '../tools/tools.js';
import { frames, viewport } from '../view-state.js';
import type { MapPoint, Viewport } from '../viewport/viewport.js';
import { figureOf, frameOf, type Handle, inFrame, type Outline } from './figure.js';

const HINTS: Readonly<Record<Handle['kind'], string>> = {
  move: 'Drag to move it, or use the arrow keys.',
  size: 'Drag to change its size.',
  turn: 'Drag to turn it.',
  point: 'Drag to move this point. A double click or Delete removes it.',
  insert: 'Drag to add a point here.',
};
/** About how many pixels the view's span covers. */
const SPAN_PIXELS = 600;
const KEY_PIXELS = 4;
/** A straight outline is cut into pieces of this share of the view, so that it follows the ground. */
const DRAPE = { share: 1 / 50, mostPieces: 40 };
/** In CSS pixels. Handles nearer than this to a later one are pushed aside, so that each can be reached. */
const CLEARANCE = 16;

function pathOf({ points }: Outline, view: Viewport, span: number): string {
  const draped = points.flatMap((to, index) => {
    const from = points[index - 1] ?? to;
    const count = Math.min(DRAPE.mostPieces, Math.ceil(distance(from, to) / (DRAPE.share * span)) || 1);
    const along = (axis: number, piece: number): number => lerp(from[axis], to[axis], (piece + 1) / count);
    return Array.from({ length: count }, (_, piece) => view.project({ x: along(0, piece), y: along(1, piece) }));
  });
  return draped
    .map((at, i) => (at ? `${draped[i - 1] ? 'L' : 'M'}${at.x.toFixed(1)} ${at.y.toFixed(1)}` : ''))
    .join('');
}

interface DotProps {
  readonly handle: Handle;
  readonly field: RecipeField;
  readonly name: string;
  readonly seen: MapPoint;
  readonly view: Viewport;
  readonly grain: number;
}

function Dot({ handle: { label, kind, at, valueAt, without }, field, name, seen, view, grain }: DotProps): VNode {
  const press = (down: PointerEvent): void => {
    const carry = view.grip({ x: at[0], y: at[1] }, down);
    const valueFor = (event: PointerEvent): unknown => {
      const to = carry(event);
      return to ? valueAt([to.x, to.y], grain) : undefined;
    };
    dragValue(down, field, valueFor, () => kind === 'insert' && field.set(valueAt(at, grain)));
  };
  const onKey = (event: KeyboardEvent): void => {
    const way = ARROWS.get(event.key);
    const step = KEY_PIXELS * grain * (event.shiftKey ? 10 : 1);
    const to: Point = way ? [at[0] + way[0] * step, at[1] + way[1] * step] : at;
    if (kind === 'insert' ? event.key === 'Enter' : way) field.set(valueAt(to, grain), 'key');
    else if (without && REMOVING_KEYS.includes(event.key)) field.set(without);
    else return;
    event.preventDefault();
  };
  return (
    <button
      type="button"
      class={`handle ${kind}`}
      aria-label={`${name}: ${label.toLowerCase()}`}
      title={titled(label)}
      data-hint={`${titled(label)}: ${HINTS[kind]}`}
      style={{ translate: `${seen.x.toFixed(1)}px ${seen.y.toFixed(1)}px` }}
      onPointerDown={press}
      onDblClick={() => without && field.set(without)}
      onKeyDown={onKey}
    >
      {kind === 'move' && <Move size={13} />}
      {kind === 'turn' && <RotateCw size={11} />}
    </button>
  );
}

/** Where a handle is drawn, among those `taken`. One that adds a point gives way, and one that is covered steps aside. */
function placeOf({ kind, at: [x, y] }: Handle, view: Viewport, taken: MapPoint[]): MapPoint | null {
  let seen = view.project({ x, y });
  const isCovered = (own: MapPoint): boolean =>
    taken.some((other) => Math.hypot(other.x - own.x, other.y - own.y) < CLEARANCE);
  while (seen && kind !== 'point' && isCovered(seen))
    seen = kind === 'insert' ? null : { x: seen.x + CLEARANCE, y: seen.y };
  if (seen) taken.push(seen);
  return seen;
}

function ItemHandles({ schema, field, view }: Placed & { readonly view: Viewport }): VNode {
  void frames.value;
  const inUse = (key: string): unknown => field.at(key).inUse ?? propertiesOf(schema)[key]?.default;
  const size = shown.value?.size ?? [1, 1];
  const own = figureOf(schema, inUse, size);
  const ofStep = (key: string): unknown => valueAtPath(values.value.checked, field.path.with(-1, key));
  const isLaid = field.path.at(-1) === 'source' && ofStep('at') !== undefined;
  // The step's own handle moves a laid source as a whole.
  const isLone = (inUse('points') as unknown[] | undefined)?.length === 1;
  const laid = { ...own, handles: own.handles.filter(({ kind }) => kind !== (isLone ? 'point' : 'move')) };
  const { outlines, handles } = isLaid ? inFrame(laid, frameOf(ofStep, size)) : own;
  const { span } = view.focus();
  const name = titled(String(inUse('op') ?? inUse('type')));
  const paths = outlines.map((outline) => pathOf(outline, view, span));
  const pathWhere = (isFaint: boolean): string =>
    paths.filter((_, i) => Boolean(outlines[i].isFaint) === isFaint).join('');
  const taken: MapPoint[] = [];
  const places = handles
    .toReversed()
    .map((handle) => placeOf(handle, view, taken))
    .reverse();
  return (
    <div class={'op' in propertiesOf(schema) ? 'figure' : 'figure source'}>
      <svg aria-hidden="true">
        <path class="shadow" d={pathWhere(false)} />
        <path d={pathWhere(false)} />
        <path class="faint" d={pathWhere(true)} />
      </svg>
      {handles.map((handle, index) => {
        const [seen, grain] = [places[index], span / SPAN_PIXELS];
        return seen && <Dot key={handle.label} field={field.at(handle.key)} {...{ handle, name, seen, view, grain }} />;
      })}
    </div>
  );
}

function Pins({ view }: { readonly view: Viewport }): VNode {
  void frames.value;
  return (
    <>
      {toolInHand.value.pins?.().map(({ key, title, at: [x, y], select }) => {
        const seen = view.project({ x, y });
        const style = seen && { translate: `${seen.x.toFixed(1)}px ${seen.y.toFixed(1)}px` };
        return (
          style && (
            <button
              key={key}
              type="button"
              class="handle pin"
              aria-label={`Select ${title}`}
              title={title}
              style={style}
              onClick={select}
            />
          )
        );
      })}
    </>
  );
}

export function HandleLayer(): VNode | null {
  const view = viewport.value;
  // A brush needs all of the ground.
  if (!view || !shown.value || toolInHand.value.press) return null;
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    document.querySelector('canvas.screen')?.dispatchEvent(new WheelEvent('wheel', event));
  };
  return (
    <div class="handles" onWheel={zoom}>
      <Pins view={view} />
      {Object.entries(placed.value).map(([id, item]) => (
        <ItemHandles key={id} {...item} view={view} />
      ))}
    </div>
  );
}
