import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp, heightCurve, lerp, type Point } from 'verdure/internal';
import { preview } from '../state/recipe.js';
import { brief } from '../ui/format.js';
import { ControlFrame, type ControlProps } from './value-controls.js';
import { ARROWS, dragValue, REMOVING_KEYS, toGrain } from './value-drag.js';

const HINT = 'Old heights run along, and new ones up. Click to add a point, and drag it; a double click removes it.';
const SAMPLES = 96;
/** The least gap between two points, and the step of an arrow key, as a share of the graph. */
const NUDGE = 0.01;
/** Room above and below the curve, as a share of its span, so that it can be dragged out further. */
const HEADROOM = 0.15;

type Span = readonly [number, number];

function spanOf(values: readonly number[], room: number): Span {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = room * (high - low) || (high > low ? 0 : 1);
  return [low - margin, high + margin];
}

/** Pairs of an old and a new height, as a graph. Until it has any of its own it shows those in use. */
export function CurveControl(props: ControlProps): VNode {
  const { schema, field } = props;
  const graph = useRef<HTMLDivElement>(null);
  const axes = useRef<readonly Span[]>(undefined);
  const usual = (field.usual ?? [
    [0, 0],
    [100, 100],
  ]) as Point[];
  const pairs = ((field.value ?? usual) as Point[]).toSorted(([a], [b]) => a - b);
  const olds = [...usual, ...pairs].map(([old]) => old);
  // The axes stand still under a drag.
  if (!preview.value || !axes.current)
    axes.current = [spanOf(olds, 0), spanOf([...olds, ...pairs.map(([, to]) => to)], HEADROOM)];
  const [along, up] = axes.current;
  const gap = NUDGE * (along[1] - along[0]);
  const percent = ([x, y]: Point): Point => [
    (100 * (x - along[0])) / (along[1] - along[0]),
    (100 * (up[1] - y)) / (up[1] - up[0]),
  ];
  const pathOf = (points: readonly Point[]): string => `M${points.map((point) => percent(point).join(' ')).join('L')}`;
  const xs = Float32Array.from({ length: SAMPLES }, (_, i) => lerp(...along, i / (SAMPLES - 1)));
  const curve = [...heightCurve(pairs, xs)].map((y, i): Point => [xs[i], y]);

  const pairAt = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, bottom, width, height } = (graph.current as HTMLElement).getBoundingClientRect();
    return [lerp(...along, clamp((clientX - left) / width, 0, 1)), lerp(...up, (bottom - clientY) / height)];
  };
  /** `others` with one more pair at `index`, between its neighbours. */
  const withPair = (others: readonly Point[], index: number, [x, y]: Point): Point[] | undefined => {
    const [low, high] = [(others[index - 1]?.[0] ?? -Infinity) + gap, (others[index]?.[0] ?? Infinity) - gap];
    const pair: Point = [toGrain(clamp(x, low, high), gap / 2), toGrain(y, gap / 2)];
    return low > high ? undefined : others.toSpliced(index, 0, pair);
  };
  const add = (down: PointerEvent): void => {
    if (down.target !== graph.current || pairs.length >= (schema.maxItems ?? Infinity)) return;
    const index = pairs.filter(([old]) => old < pairAt(down)[0]).length;
    const valueFor = (event: PointerEvent): Point[] | undefined => withPair(pairs, index, pairAt(event));
    dragValue(down, field, valueFor, () => valueFor(down) && field.set(valueFor(down)));
  };
  const remove = (index: number): unknown => pairs.length > 2 && field.set(pairs.toSpliced(index, 1));
  const onKey = (event: KeyboardEvent, index: number): void => {
    const [way, [x, y]] = [ARROWS.get(event.key), pairs[index]];
    const next = way && withPair(pairs.toSpliced(index, 1), index, [x + way[0] * gap, y + way[1] * gap]);
    if (next) field.set(next, 'key');
    else if (REMOVING_KEYS.includes(event.key)) remove(index);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <ControlFrame {...props}>
        <small>Old along, new up</small>
      </ControlFrame>
      <div ref={graph} class="curve-editor" data-hint={HINT} onPointerDown={add}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path class="faint" d={pathOf(along.map((x): Point => [x, x]))} />
          <path class="area" d={`${pathOf(curve)}V100H0Z`} />
          <path d={pathOf(curve)} />
        </svg>
        <small class="top">{`${brief(up[1])} m`}</small>
        <small class="foot">{`${brief(up[0])} m`}</small>
        <small class="start">{`${brief(along[0])} m`}</small>
        <small class="end">{`${brief(along[1])} m`}</small>
        {pairs.map((pair, index) => (
          <button
            key={`point ${index + 1}`}
            type="button"
            class="handle point"
            aria-label={`Curve point ${index + 1}`}
            title={`${brief(pair[0])} m becomes ${brief(pair[1])} m`}
            style={{ left: `${percent(pair)[0]}%`, top: `${clamp(percent(pair)[1], 0, 100)}%` }}
            onPointerDown={(down) =>
              dragValue(down, field, (event) => withPair(pairs.toSpliced(index, 1), index, pairAt(event)))
            }
            onDblClick={() => remove(index)}
            onKeyDown={(event) => onKey(event, index)}
          />
        ))}
      </div>
    </>
  );
}
