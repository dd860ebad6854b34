// Controls for single values.
import { Dices, FolderOpen } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { InputError } from 'verdure';
import type { JsonSchema } from 'verdure/internal';
import { readValue } from '../state/editing/rewrite.js';
import { flowText } from '../state/editing/yaml-text.js';
import { sourcePaths } from '../state/files/open-files.js';
import { attempt } from '../state/notices.js';
import { Button } from '../ui/button.js';
import { randomSeed } from '../ui/format.js';
import { pickFiles } from '../ui/transfer.js';
import type { RecipeField } from './field.js';
import { Chips, ColourInput, NumberInput, Row, Select, Slider, TextInput, Toggle } from './inputs.js';
import { withEnd } from './ranges.js';
import type { Range } from './scale.js';
import { hintOf, limitsOfSchema } from './schema.js';
import { blankWord, isRange } from './wording.js';

export interface ControlProps {
  readonly label: string;
  readonly schema: JsonSchema;
  readonly field: RecipeField;
  /** A required key has no default to go back to. */
  readonly isRequired?: boolean;
}

type FrameProps = ControlProps & { readonly children: ComponentChildren };

export function ControlFrame({ label, schema, field, isRequired, children }: FrameProps): VNode {
  const isChanged = field.written !== undefined && !isRequired;
  return (
    <Row
      label={label}
      hint={hintOf(schema)}
      whyInactive={field.whyIneffective}
      onReset={isChanged ? () => field.set(undefined) : undefined}
    >
      {children}
    </Row>
  );
}

/** A default that the world gives is shown with no more digits than people type. */
function tidied(value: number): number {
  return Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4));
}

function numberIn({ value, inUse }: RecipeField, { usual }: Range): number | undefined {
  if (typeof value === 'number') return value;
  return typeof inUse === 'number' ? tidied(inUse) : usual;
}

/** `travel` narrows the slider to the values that make sense here; any allowed value can still be typed. */
export function NumberControl(props: ControlProps & { readonly travel?: Range }): VNode {
  const { label, schema, field, travel } = props;
  const range = limitsOfSchema(schema);
  const value = numberIn(field, range);
  const isSeed = range.isWhole && range.greatest === 0xffffffff;
  const isBounded = range.greatest - range.least < 1e12;
  return (
    <ControlFrame {...props}>
      {isBounded && !isSeed && value !== undefined && (
        <Slider
          label={label}
          value={value}
          range={travel ?? range}
          onChange={(next, gesture) => field.set(next, gesture)}
        />
      )}
      <NumberInput
        label={label}
        value={value}
        range={range}
        unit={schema.unit as string}
        placeholder={blankWord(field.path)}
        onChange={(next) => field.set(next)}
      />
      {isSeed && (
        <Button icon={Dices} label="Roll" hint="Tries a random seed." onClick={() => field.set(randomSeed())} />
      )}
    </ControlFrame>
  );
}

/** A fixed number of numbers, such as a point or a range. Where none are in use, they wait until all have been typed. */
export function TupleControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const items = schema.prefixItems as JsonSchema[];
  const [typed, setTyped] = useState<readonly (number | undefined)[]>([]);
  const usual = (field.inUse ?? schema.default) as number[] | undefined;
  const numbers = (field.value as number[] | undefined) ?? usual?.map(tidied);
  const change = (index: number, value: number | undefined): void => {
    if (numbers && value === undefined) field.set(undefined);
    else if (numbers && value !== undefined)
      field.set(
        isRange(field.path)
          ? withEnd(numbers, index, value, limitsOfSchema(items[1 - index]))
          : numbers.with(index, value),
      );
    else {
      const all = items.map((_, own) => (own === index ? value : typed[own]));
      setTyped(all.includes(undefined) ? all : []);
      if (!all.includes(undefined)) field.set(all);
    }
  };
  const isWaiting = !numbers && typed.some((value) => value !== undefined);
  return (
    <ControlFrame {...props}>
      {items.map((item, index) => (
        <NumberInput
          key={`${label} ${index + 1}`}
          label={`${label} ${index + 1}`}
          value={(numbers ?? typed)[index]}
          placeholder={isWaiting ? 'Needed' : blankWord(field.path)}
          range={limitsOfSchema(item)}
          unit={item.unit as string}
          onChange={(value) => change(index, value)}
        />
      ))}
    </ControlFrame>
  );
}

export function ChoiceControl(props: ControlProps & { readonly options: readonly (string | number)[] }): VNode {
  const { label, schema, field, options, isRequired } = props;
  const value = field.inUse ?? schema.default;
  return (
    <ControlFrame {...props}>
      <Select
        label={label}
        value={value === undefined ? value : String(value)}
        options={options.map(String)}
        none={value === undefined && !isRequired ? blankWord(field.path) : undefined}
        onChange={(chosen) => field.set(options.find((option) => String(option) === chosen))}
      />
    </ControlFrame>
  );
}

export function ChipsControl(props: ControlProps & { readonly options: readonly string[] }): VNode {
  const { label, schema, field, options } = props;
  return (
    <ControlFrame {...props}>
      <Chips
        label={label}
        options={options}
        value={(field.inUse as string[]) ?? []}
        onChange={(next) => field.set(next.length < (schema.minItems ?? 0) ? undefined : next)}
      />
    </ControlFrame>
  );
}

export function FlagControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const value = field.inUse ?? schema.default ?? /\(the default\)/.test(schema.description ?? '');
  return (
    <ControlFrame {...props}>
      <Toggle label={label} value={value === true} onChange={(next) => field.set(next)} />
    </ControlFrame>
  );
}

export function TextControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const value = String(field.inUse ?? schema.default ?? '');
  return (
    <ControlFrame {...props}>
      {schema.pattern?.startsWith('^#') ? (
        <ColourInput
          label={label}
          value={value || '#808080'}
          onChange={(colour, gesture) => field.set(colour, gesture)}
        />
      ) : (
        <TextInput label={label} value={value} placeholder="Auto" onChange={(text) => field.set(text || undefined)} />
      )}
    </ControlFrame>
  );
}

export function PathControl(props: ControlProps): VNode {
  const { label, field } = props;
  const choose = async (): Promise<void> => {
    const list = await pickFiles();
    if (list.length > 0) field.set(sourcePaths(list), 'done', list);
  };
  return (
    <ControlFrame {...props}>
      <TextInput
        label={label}
        value={[field.value ?? []].flat().join(', ')}
        onChange={(text) =>
          field.set(Array.isArray(field.value) && text ? text.split(/, */).filter(Boolean) : text || undefined)
        }
      />
      <Button kind="icon" icon={FolderOpen} label="Choose a file" onClick={choose} />
    </ControlFrame>
  );
}

/** Anything else, such as a list of points, is edited as the recipe writes it. */
export function YamlControl(props: ControlProps): VNode {
  const { label, field } = props;
  const read = (text: string): void => {
    const value = text === '' ? undefined : readValue(text);
    if (text.split('[').length !== text.split(']').length) throw new InputError(`${label}: a bracket is not closed.`);
    field.set(value);
  };
  return (
    <ControlFrame {...props}>
      <TextInput
        label={label}
        value={field.inUse === undefined ? '' : flowText(field.inUse)}
        placeholder="Auto"
        onChange={(text) => void attempt(() => read(text))}
      />
    </ControlFrame>
  );
}
