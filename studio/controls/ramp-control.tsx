import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { clamp, knotsOf, lerp, type RampRecipe, rampOf, rampSpan } from 'verdure/internal';
import { Bitmap } from '../ui/bitmap.js';
import { Button } from '../ui/button.js';
import type { Gesture, RecipeField } from './field.js';
import { ColourInput, NumberInput, Row } from './inputs.js';
import { ARROWS, dragValue, REMOVING_KEYS, toGrain } from './value-drag.js';

const HINT = 'Click the bar to add a colour. Drag one to move it; Delete removes it.';
/** The least gap between two colours, and the step of an arrow key, as a share of the bar. */
const NUDGE = 0.01;
const VALUES = { least: -1e7, greatest: 1e7 };

function pictureOf(palette: Uint8Array): Uint8Array {
  return Uint8Array.from({ length: (4 * palette.length) / 3 }, (_, i) =>
    i % 4 === 3 ? 255 : palette[3 * (i >> 2) + (i % 4)],
  );
}

/** The colours of a material's ramp, along a bar. `field` is the whole ramp. */
export function RampControl({ field }: { readonly field: RecipeField }): VNode {
  const ramp = field.value as RampRecipe;
  const bar = useRef<HTMLButtonElement>(null);
  const [wanted, select] = useState(0);
  const chosen = Math.min(wanted, ramp.colours.length - 1);
  const [from, to] = rampSpan(ramp);
  const stops = knotsOf(ramp).slice(0, ramp.colours.length);
  const { palette } = rampOf(ramp);
  const gap = NUDGE * Math.abs(to - from);

  /** Stops must rise, so a ramp that ran downwards is turned round. */
  const withStops = (colours: readonly string[], values: readonly number[]): unknown => {
    const pairs = values.map((value, i) => [toGrain(value, gap / 10), colours[i]] as const).sort(([a], [b]) => a - b);
    const { between: _, ...others } = field.written as RampRecipe;
    return { ...others, colours: pairs.map(([, colour]) => colour), stops: pairs.map(([value]) => value) };
  };
  const shareAt = ({ clientX }: MouseEvent): number => {
    const { left, width } = (bar.current as HTMLElement).getBoundingClientRect();
    return clamp((clientX - left) / width, 0, 1);
  };
  const moved = (index: number, value: number): unknown => {
    const [low, high] = [stops[index - 1] ?? from, stops[index + 1] ?? to].sort((a, b) => a - b);
    return high - low > 2 * gap
      ? withStops(ramp.colours, stops.with(index, clamp(value, low + gap, high - gap)))
      : undefined;
  };
  const isEnd = (index: number): boolean => index === 0 || index === stops.length - 1;
  const add = (event: MouseEvent): void => {
    // A key press has no place, and adds a colour next to the chosen one.
    const beside = stops[chosen + 1] ?? stops[chosen - 1];
    const value = event.detail === 0 ? (stops[chosen] + beside) / 2 : lerp(from, to, shareAt(event));
    if (stops.some((stop) => Math.abs(stop - value) < gap)) return;
    const entry = 3 * Math.round(((value - from) / (to - from)) * (palette.length / 3 - 1));
    const colour = `#${[...palette.subarray(entry, entry + 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    field.set(withStops([...ramp.colours, colour], [...stops, value]));
    select(stops.filter((stop) => stop < value).length);
  };
  const remove = (index: number): void => {
    const colours = ramp.colours.toSpliced(index, 1);
    if (colours.length < 2) return;
    if (ramp.stops) field.set(withStops(colours, stops.toSpliced(index, 1)));
    else field.at('colours').set(colours);
  };
  const onKey = (event: KeyboardEvent, index: number): void => {
    const [along] = ARROWS.get(event.key) ?? [];
    const next = along && !isEnd(index) && moved(index, stops[index] + along * NUDGE * (to - from));
    if (next) field.set(next, 'key');
    else if (REMOVING_KEYS.includes(event.key)) remove(index);
    else return;
    event.preventDefault();
  };
  /** An end of an even ramp stretches all of it. */
  const place = (value: number | undefined): void => {
    if (value === undefined) return;
    if (ramp.stops || !isEnd(chosen)) field.set(withStops(ramp.colours, stops.with(chosen, value)));
    else
      field
        .at('between')
        .set(chosen === 0 ? [value, to] : [from, from + ((value - from) * (to - from)) / (stops[chosen] - from)]);
  };
  const recolour = (colour: string, gesture: Gesture): void => field.at('colours', chosen).set(colour, gesture);
  return (
    <>
      <div class="ramp-editor" data-hint={HINT}>
        <button ref={bar} type="button" aria-label="Add a colour" onClick={add}>
          <Bitmap picture={{ window: { columns: palette.length / 3, rows: 1 }, pixels: pictureOf(palette) }} />
        </button>
        {stops.map((stop, index) => (
          <button
            key={`colour ${index + 1}`}
            type="button"
            class="stop"
            aria-label={`Colour ${index + 1}`}
            aria-pressed={index === chosen}
            style={{ left: `${(100 * (stop - from)) / (to - from)}%`, background: ramp.colours[index] }}
            onFocus={() => select(index)}
            onKeyDown={(event) => onKey(event, index)}
            onPointerDown={(event) => {
              select(index);
              if (!isEnd(index)) dragValue(event, field, (now) => moved(index, lerp(from, to, shareAt(now))));
            }}
          />
        ))}
      </div>
      <Row label="Chosen stop" hint="The chosen colour, and the value that gives it.">
        <ColourInput label="Chosen colour" value={ramp.colours[chosen]} onChange={recolour} />
        <NumberInput
          label="Value of the chosen colour"
          value={toGrain(stops[chosen], gap / 10)}
          range={VALUES}
          onChange={place}
        />
        <Button
          kind="icon"
          icon={Trash2}
          label="Remove the colour"
          disabled={stops.length < 3}
          onClick={() => remove(chosen)}
        />
      </Row>
    </>
  );
}
