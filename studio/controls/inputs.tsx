import { RotateCcw } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { notify } from '../state/notices.js';
import { Button } from '../ui/button.js';
import { titled } from '../ui/format.js';
import type { Gesture } from './field.js';
import { holding, nudged, type Range, scaleFor } from './scale.js';

interface RowProps {
  readonly label: string;
  readonly hint?: string;
  /** Given where the value is not the default. */
  readonly onReset?: () => void;
  /** Given where the control would change nothing. */
  readonly whyInactive?: string;
  readonly children: ComponentChildren;
}

export function Row({ label, hint, onReset, whyInactive, children }: RowProps): VNode {
  const reset = onReset && <Button kind="icon" icon={RotateCcw} label={`Reset ${label}`} onClick={onReset} />;
  const look = onReset ? 'row changed' : 'row';
  // What a disabled fieldset has in its legend stays in use, so an idle value can still be removed.
  return whyInactive ? (
    <fieldset class={look} disabled data-hint={`${label} has no effect: ${whyInactive}.`}>
      <span class="label">{label}</span>
      {children}
      <legend>{reset}</legend>
    </fieldset>
  ) : (
    <div class={look} data-hint={hint && `${label}: ${hint}`}>
      <span class="label">{label}</span>
      {children}
      {reset}
    </div>
  );
}

interface TextProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (text: string) => void;
  readonly placeholder?: string;
  readonly inputMode?: 'decimal';
}

/** Reports its text on Enter or on leaving, and then shows `value` again. Escape gives up. */
export function TextInput({ label, value, onChange, ...rest }: TextProps): VNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      {...rest}
      type="text"
      aria-label={label}
      spellcheck={false}
      value={typed ?? value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onKeyDown={({ key }) => key === 'Escape' && setTyped(null)}
      onChange={({ currentTarget }) => {
        setTyped(null);
        if (currentTarget.value !== value) onChange(currentTarget.value.trim());
      }}
    />
  );
}

interface NumberProps {
  readonly label: string;
  readonly value: number | undefined;
  readonly range: Range;
  readonly unit?: string;
  readonly placeholder?: string;
  /** An emptied box gives undefined. */
  readonly onChange: (value: number | undefined) => void;
}

export function NumberInput({ label, value, range, unit = '', placeholder = 'Auto', onChange }: NumberProps): VNode {
  const read = (text: string): void => {
    const { least, greatest, isWhole } = range;
    const digits = text.replace(unit, '').replace('−', '-').replace(/\s/g, '');

    const number = digits === '' ? Number.NaN : Number(digits.replace(',', '.'));
    if (text === '') onChange(undefined);
    else if (/^-?[1-9]\d{0,2},\d{3}$/.test(digits))
      notify('error', `${label}: ${text} could mean two things. Write it without the comma, or with a point.`);
    else if (number >= least && number <= greatest && (!isWhole || Number.isInteger(number))) onChange(number);
    else
      notify(
        'error',
        `${label} must be a ${isWhole ? 'whole ' : ''}number from ${least} to ${greatest}, not "${text}".`,
      );
  };
  const text = value === undefined ? '' : String(Number(value.toPrecision(10)));
  return (
    <span class="number" style={{ '--digits': text.length }}>
      <TextInput label={label} value={text} placeholder={placeholder} inputMode="decimal" onChange={read} />
      {unit.length <= 3 && value !== undefined && <small>{unit}</small>}
    </span>
  );
}

interface SliderProps {
  readonly label: string;
  readonly value: number;
  readonly range: Range;
  readonly onChange: (value: number, gesture: Gesture) => void;
}

const STEPS = 1000;
const KEY_TRAVEL: Readonly<Record<string, number>> = {
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
};

export function Slider({ label, value, range, onChange }: SliderProps): VNode {
  const scale = scaleFor(range);
  const held = useRef<() => void>(undefined);
  const position = scale.position(value);
  // A thumb that is let go where it started sends no change event, so every way of letting go ends the drag.
  const release = (): void => {
    const last = held.current;
    held.current = undefined;
    last?.();
  };
  useEffect(() => release, []);
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={String(value)}
      min={0}
      max={STEPS}
      value={Math.round(STEPS * position)}
      style={{ '--filled': position }}
      onInput={({ currentTarget }) => {
        const next = scale.value(Number(currentTarget.value) / STEPS);
        held.current = () => onChange(next, 'done');
        if (next !== value) onChange(next, 'drag');
      }}
      onChange={release}
      onPointerUp={release}
      onPointerCancel={release}
      onBlur={release}
      onKeyDown={(event) => {
        if (!Object.hasOwn(KEY_TRAVEL, event.key)) return;
        event.preventDefault();
        onChange(nudged(scaleFor(holding(range, value)), value, KEY_TRAVEL[event.key]), 'key');
      }}
    />
  );
}

interface SelectProps {
  readonly label: string;
  readonly value: string | undefined;
  readonly options: readonly string[];
  /** The name of an entry for no value; without it there is none. */
  readonly none?: string;
  readonly onChange: (value: string | undefined) => void;
}

export function Select({ label, value, options, none, onChange }: SelectProps): VNode {
  return (
    <select
      aria-label={label}
      value={value ?? ''}
      onChange={({ currentTarget }) => {
        const chosen = currentTarget.value;
        // A choice that is refused must not stay on show.
        currentTarget.value = value ?? '';
        onChange(chosen || undefined);
      }}
    >
      {none !== undefined && <option value="">{none}</option>}
      {[...new Set([...options, ...(value === undefined ? [] : [value])])].map((option) => (
        <option key={option} value={option}>
          {titled(option)}
        </option>
      ))}
    </select>
  );
}

interface ValueProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value, gesture: Gesture) => void;
}

export function Toggle({ label, value, disabled, onChange }: ValueProps<boolean> & { disabled?: boolean }): VNode {
  return (
    <button
      type="button"
      role="switch"
      aria-label={label}
      aria-checked={value}
      disabled={disabled}
      onClick={() => onChange(!value, 'done')}
    />
  );
}

/** A picker stays open while its colour is judged, so a colour that has rested for this many milliseconds is applied. */
const RESTING_MS = 300;

export function ColourInput({ label, value, onChange }: ValueProps<string>): VNode {
  const resting = useRef<{ timer: ReturnType<typeof setTimeout>; apply(): void }>(undefined);
  const apply = (): void => {
    const last = resting.current;
    resting.current = undefined;
    clearTimeout(last?.timer);
    last?.apply();
  };
  useEffect(() => apply, []);
  return (
    <input
      type="color"
      aria-label={label}
      value={value}
      onInput={({ currentTarget: { value: colour } }) => {
        clearTimeout(resting.current?.timer);
        resting.current = { timer: setTimeout(apply, RESTING_MS), apply: () => onChange(colour, 'key') };
        onChange(colour, 'drag');
      }}
      onChange={apply}
    />
  );
}

interface ChipsProps extends ValueProps<readonly string[]> {
  readonly options: readonly string[];
}

/** Any number of a few choices. */
export function Chips({ label, value, options, onChange }: ChipsProps): VNode {
  return (
    <fieldset class="chips" aria-label={label}>
      {options.map((option) => {
        const isOn = value.includes(option);
        const next = isOn ? value.filter((other) => other !== option) : [...value, option];
        return <Button key={option} label={titled(option)} pressed={isOn} onClick={() => onChange(next, 'done')} />;
      })}
    </fieldset>
  );
}
