// Controls for single values.
import { Dices, FolderOpen } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { InputError } from '../../src/core/errors.js';
import type { JsonSchema } from '../../src/world/recipe.js';
import { attempt } from '../state/notices.js';
import { groundPaths } from '../state/open-files.js';
import { readValue } from '../state/rewrite.js';
import { flow } from '../state/yaml-text.js';
import { Button } from '../ui/button.js';
import { randomSeed } from '../ui/format.js';
import { pickFiles } from '../ui/transfer.js';
import type { Field } from './field.js';
import { Chips, ColourInput, NumberInput, Row, Select, Slider, TextInput, Toggle } from './inputs.js';
import type { Range } from './scale.js';
import { hintOf, rangeOf } from './schema.js';

export interface ControlProps {
  readonly label: string;
  readonly schema: JsonSchema;
  readonly field: Field;
  /** A required key has no default to go back to. */
  readonly isRequired?: boolean;
}

type FrameProps = ControlProps & { readonly children: ComponentChildren };

export function Frame({ label, schema, field, isRequired, children }: FrameProps): VNode {
  const isChanged = field.written !== undefined && !isRequired;
  return (
    <Row label={label} hint={hintOf(schema)} onReset={isChanged ? () => field.set(undefined) : undefined}>
      {children}
    </Row>
  );
}

function numberIn({ value }: Field, { usual }: Range): number | undefined {
  return typeof value === 'number' ? value : usual;
}

/** `travel` narrows the slider to the values that make sense here; any allowed value can still be typed. */
export function NumberControl(props: ControlProps & { readonly travel?: Range }): VNode {
  const { label, schema, field, travel } = props;
  const range = rangeOf(schema);
  const shared = { label, value: numberIn(field, range), range };
  const isSeed = range.isWhole && range.greatest === 0xffffffff;
  const isBounded = range.greatest - range.least < 1e12;
  return (
    <Frame {...props}>
      {isBounded && !isSeed && (
        <Slider {...shared} range={travel ?? range} onChange={(value, gesture) => field.set(value, gesture)} />
      )}
      <NumberInput {...shared} unit={schema.unit as string} onChange={(value) => field.set(value)} />
      {isSeed && (
        <Button icon={Dices} label="Roll" hint="Tries a random seed." onClick={() => field.set(randomSeed())} />
      )}
    </Frame>
  );
}

/** A fixed number of numbers, such as a point or a range. */
export function TupleControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const items = schema.prefixItems as JsonSchema[];
  const numbers = (field.value ?? schema.default) as number[] | undefined;
  const change = (index: number, value: number | undefined): void =>
    field.set(value === undefined ? value : (numbers ?? items.map(() => 0)).with(index, value));
  return (
    <Frame {...props}>
      {items.map((item, index) => (
        <NumberInput
          key={`${label} ${index + 1}`}
          label={`${label} ${index + 1}`}
          value={numbers?.[index]}
          range={rangeOf(item)}
          unit={item.unit as string}
          onChange={(value) => change(index, value)}
        />
      ))}
    </Frame>
  );
}

export function ChoiceControl(props: ControlProps & { readonly options: readonly (string | number)[] }): VNode {
  const { label, schema, field, options, isRequired } = props;
  const value = field.value ?? schema.default;
  return (
    <Frame {...props}>
      <Select
        label={label}
        value={value === undefined ? value : String(value)}
        options={options.map(String)}
        none={schema.default === undefined && !isRequired ? 'Auto' : undefined}
        onChange={(chosen) => field.set(options.find((option) => String(option) === chosen))}
      />
    </Frame>
  );
}

export function ChipsControl(props: ControlProps & { readonly options: readonly string[] }): VNode {
  const { label, field, options } = props;
  return (
    <Frame {...props}>
      <Chips
        label={label}
        options={options}
        value={(field.value as string[]) ?? []}
        onChange={(next) => field.set(next)}
      />
    </Frame>
  );
}

export function FlagControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const value = field.value ?? schema.default ?? /\(the default\)/.test(schema.description ?? '');
  return (
    <Frame {...props}>
      <Toggle label={label} value={value === true} onChange={(next) => field.set(next)} />
    </Frame>
  );
}

export function TextControl(props: ControlProps): VNode {
  const { label, schema, field } = props;
  const value = String(field.value ?? schema.default ?? '');
  return (
    <Frame {...props}>
      {schema.pattern?.startsWith('^#') ? (
        <ColourInput
          label={label}
          value={value || '#808080'}
          onChange={(colour, gesture) => field.set(colour, gesture)}
        />
      ) : (
        <TextInput label={label} value={value} placeholder="Auto" onChange={(text) => field.set(text || undefined)} />
      )}
    </Frame>
  );
}

export function PathControl(props: ControlProps): VNode {
  const { label, field } = props;
  const choose = async (): Promise<void> => {
    const list = await pickFiles();
    if (list.length > 0) field.set(groundPaths(list), 'done', list);
  };
  return (
    <Frame {...props}>
      <TextInput
        label={label}
        value={[field.value ?? []].flat().join(', ')}
        onChange={(text) =>
          field.set(Array.isArray(field.value) && text ? text.split(/, */).filter(Boolean) : text || undefined)
        }
      />
      <Button kind="icon" icon={FolderOpen} label="Choose a file" onClick={choose} />
    </Frame>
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
    <Frame {...props}>
      <TextInput
        label={label}
        value={field.value === undefined ? '' : flow(field.value)}
        placeholder="Auto"
        onChange={(text) => void attempt(() => read(text))}
      />
    </Frame>
  );
}
