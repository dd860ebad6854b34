// Controls made from a JSON Schema, so that a new parameter needs no code here.
import { ArrowUp, Plus, Trash2 } from 'lucide-preact';
import { Fragment, type VNode } from 'preact';
import { isMapping, type JsonSchema } from 'verdure/internal';
import { sourcePaths } from '../state/files/open-files.js';
import { Actions, Button } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { pickFiles } from '../ui/transfer.js';
import { CurveControl } from './curve-control.js';
import type { RecipeField } from './field.js';
import { Row, Select, TextInput } from './inputs.js';
import { useItemKeys } from './items.js';
import { type Inner, MaskControl } from './mask-control.js';
import { hasHandles, isPoint, OnGround } from './placed.js';
import { inSight } from './placing.js';
import { PointsControl } from './points-control.js';
import {
  blankOf,
  branchesOf,
  branchFor,
  hintOf,
  holdsObjects,
  isNumeric,
  propertiesOf,
  tagOf,
  withStatedDefault,
} from './schema.js';
import { travelFor } from './travel.js';
import * as controls from './value-controls.js';
import { isRare, labelFor, maskNames, materialChoices, sortKeys, suggestionsFor } from './wording.js';

type ControlProps = controls.ControlProps;

interface FieldsProps {
  /** Of an object. */
  readonly schema: JsonSchema;
  readonly field: RecipeField;
  /** These keys in this order, in place of all. */
  readonly only?: readonly string[];
  readonly except?: readonly string[];
  /** Keys that are of little or no use here. One that is set is shown all the same, so that nothing acts unseen. */
  readonly unlessSet?: readonly string[];
}

/** A control for each key of an object. Those that are seldom needed are folded away until they are set. */
export function SchemaFields({ schema, field, only, except = [], unlessSet = [] }: FieldsProps): VNode {
  const properties = propertiesOf(schema);
  const isShown = (key: string): boolean =>
    key in properties && !except.includes(key) && (!unlessSet.includes(key) || field.at(key).written !== undefined);
  const keys = (only ?? sortKeys(Object.keys(properties))).filter(isShown);
  const rare = only ? [] : keys.filter((key) => isRare(key, field.value, field.path));
  const control = (key: string, index: number, all: readonly string[]): VNode => {
    const why = field.at(key).whyIneffective;
    const isNew = why && !all.slice(0, index).some((earlier) => field.at(earlier).whyIneffective === why);
    return (
      <Fragment key={key}>
        {isNew && <p class="note idle">Greyed out, since {why}.</p>}
        <SchemaControl
          label={labelFor(key)}
          schema={properties[key]}
          field={field.at(key)}
          isRequired={schema.required?.includes(key)}
        />
      </Fragment>
    );
  };
  return (
    <>
      {keys.filter((key) => !rare.includes(key)).map(control)}
      {rare.length > 0 && (
        <Section
          title="More"
          look="more"
          startsOpen={rare.some((key) => key !== 'seed' && field.at(key).written !== undefined)}
        >
          {rare.map(control)}
        </Section>
      )}
    </>
  );
}

/** Keys that say how a source is used, rather than what it is, survive a change of its type. */
const KEPT_ACROSS_TYPES = ['blend', 'opacity', 'mask', 'between', 'invert'];

/** Makes a field a new source, or step, of the kind that `schema` describes. One that needs a file asks for it. */
export async function chooseKind(schema: JsonSchema, field: RecipeField): Promise<void> {
  const kept = Object.entries(isMapping(field.written) ? field.written : {}).filter(
    ([key]) => KEPT_ACROSS_TYPES.includes(key) && key in propertiesOf(schema),
  );
  // A step within another is placed by that one.
  const value = {
    ...('op' in propertiesOf(schema) ? (blankOf(schema) as object) : inSight(schema)),
    ...Object.fromEntries(kept),
  };
  if (!('path' in propertiesOf(schema))) return field.set(value);
  const list = await pickFiles();
  if (list.length > 0) field.set({ ...value, path: sourcePaths(list) }, 'done', list);
}

function SourceFields({ schema, field, unlessSet }: FieldsProps): VNode {
  const isStep = 'op' in propertiesOf(schema);
  return (
    <>
      {!isStep && <OnGround schema={schema} field={field} />}
      <SchemaFields schema={schema} field={field} except={['op', 'type']} unlessSet={isStep ? ['at'] : unlessSet} />
    </>
  );
}

const WITHIN_MASKS: Inner = {
  source: (schema, field) => <SourceFields key={field.at('type').value} schema={schema} field={field} />,
  control: (props) => <SchemaControl {...props} />,
  choose: chooseKind,
};

/** One of several kinds of object, such as a source. */
export function TaggedFields({ schema, field, unlessSet, isOptional }: FieldsProps & { isOptional?: boolean }): VNode {
  const branches = branchesOf(schema).filter(({ type }) => type === 'object');
  const tag = tagOf(branches) as string;
  const names = branches.map((branch) => String(propertiesOf(branch)[tag].const));
  const name = field.at(tag).value as string | undefined;
  const branch = branches[names.indexOf(name ?? '')];
  const choose = async (chosen: string | undefined): Promise<void> => {
    const next = branches[names.indexOf(chosen ?? '')];
    return next ? chooseKind(next, field) : field.set(undefined);
  };
  return (
    <>
      <Row label={labelFor(tag)} hint={branch && hintOf(propertiesOf(branch)[tag])}>
        <Select
          label={labelFor(tag)}
          value={name}
          options={names}
          none={isOptional ? 'None' : undefined}
          onChange={choose}
        />
      </Row>
      {branch && (
        <SourceFields
          key={name}
          schema={branch}
          field={isOptional ? field.keeping({ [tag]: name }) : field}
          unlessSet={unlessSet}
        />
      )}
    </>
  );
}

function ObjectFields({ schema, field }: FieldsProps): VNode {
  return tagOf(branchesOf(schema)) ? (
    <TaggedFields schema={schema} field={field} />
  ) : (
    <SchemaFields schema={schema} field={field} />
  );
}

interface ItemProps {
  readonly title: string;
  readonly count: number;
  readonly index: number;
  /** Gives the items that stay, by their present places. */
  readonly onChange: (order: number[]) => void;
}

export function ItemActions({ title, count, index, onChange }: ItemProps): VNode {
  const order = Array.from({ length: count }, (_, place) => place);
  const raise = (): void => onChange(order.toSpliced(index - 1, 2, index, index - 1));
  return (
    <>
      {index > 0 && <Button kind="icon" icon={ArrowUp} label={`Move ${title} up`} onClick={raise} />}
      <Button kind="icon" icon={Trash2} label={`Remove ${title}`} onClick={() => onChange(order.toSpliced(index, 1))} />
    </>
  );
}

function ListControl({ label, schema, field }: ControlProps): VNode {
  const items = (field.written ?? []) as readonly unknown[];
  const keys = useItemKeys(items);
  const item = schema.items as JsonSchema;
  const change = (next: unknown[]): void => field.set(next.length > 0 ? next : undefined);
  const reorder = (order: number[]): void => change(order.map((index) => items[index]));
  return (
    <Section title={label} hint={hintOf(schema)} startsOpen={items.length > 0}>
      {items.map((_, index) => {
        const title = `${index + 1}. ${titled(String(Object.values(items[index] as object)[0] ?? label))}`;
        const actions = <ItemActions title={title} count={items.length} index={index} onChange={reorder} />;
        return (
          <Section key={keys[index]} title={title} look="card" startsOpen={items.length < 3} actions={actions}>
            <ObjectFields schema={item} field={field.at(index)} />
          </Section>
        );
      })}
      <Actions>
        <Button icon={Plus} label="Add" onClick={() => change([...items, blankOf(item)])} />
      </Actions>
    </Section>
  );
}

/** Objects under names of the user's choosing. */
function NamedSetControl({ label, schema, field }: ControlProps): VNode {
  const item = schema.additionalProperties as JsonSchema;
  const names = Object.keys(field.value ?? {});
  return (
    <Section title={label} hint={hintOf(schema)} startsOpen={names.length > 0}>
      {names.map((name) => (
        <Section
          key={name}
          title={name}
          look="card"
          actions={
            <Button kind="icon" icon={Trash2} label={`Remove ${name}`} onClick={() => field.at(name).set(undefined)} />
          }
        >
          {holdsObjects(item) ? (
            <ObjectFields schema={item} field={field.at(name)} />
          ) : (
            <SchemaControl label="Mask" schema={item} field={field.at(name)} isRequired />
          )}
        </Section>
      ))}
      <Row label="Add" hint={hintOf(schema)}>
        <TextInput
          label={`Add to ${label}`}
          value=""
          placeholder="Its name"
          onChange={(name) =>
            name && field.at(name).value === undefined && field.at(name).set(holdsObjects(item) ? blankOf(item) : 1)
          }
        />
      </Row>
    </Section>
  );
}

function GroupControl({ label, schema, field, isRequired }: ControlProps): VNode {
  const isSet = field.written !== undefined;
  const isUnion = tagOf(branchesOf(schema)) !== undefined;
  // The keys of a group that needs several are written together.
  const group = schema.required?.length ? field.inheriting(field.value ?? blankOf(schema)) : field;
  const reset = isSet && !isRequired && schema.default === undefined && !isUnion && (
    <Button kind="icon" icon={Trash2} label={`Remove ${label}`} onClick={() => field.set(undefined)} />
  );
  return (
    <Section title={label} hint={hintOf(schema)} startsOpen={isSet || schema.default !== undefined} actions={reset}>
      {isUnion ? (
        <TaggedFields
          schema={schema}
          field={field.inheriting(schema.default)}
          isOptional={!isRequired && !schema.default}
        />
      ) : (
        <SchemaFields schema={schema} field={group} />
      )}
    </Section>
  );
}

function ArrayControl(props: ControlProps): VNode {
  const { schema, field } = props;
  const item = (schema.items || {}) as JsonSchema;
  const choices = branchesOf(item).flatMap((branch) => branch.enum ?? (branch.control === 'mask' ? maskNames() : []));
  const options = choices.length > 0 ? [...new Set(choices.map(String))] : suggestionsFor(field.path)?.map(String);
  if (schema.prefixItems?.every((part) => isNumeric(part as JsonSchema))) return <controls.TupleControl {...props} />;
  if (isPoint(item) && item.prefixItems?.every((part) => (part as JsonSchema).isElevation))
    return <CurveControl {...props} />;
  if (isPoint(item) && hasHandles(field)) return <PointsControl {...props} />;
  if (options) return <controls.ChipsControl {...props} options={options} />;
  return holdsObjects(item) ? <ListControl {...props} /> : <controls.YamlControl {...props} />;
}

/** The control that suits one schema. */
export function SchemaControl(given: ControlProps): VNode {
  const branches = branchesOf(given.schema);
  if (['mask', 'formula'].includes(given.schema.control as string))
    return <MaskControl {...given} inner={WITHIN_MASKS} />;
  if (tagOf(branches)) return <GroupControl {...given} />;
  const { anyOf: _, oneOf: __, ...shared } = given.schema;
  const schema = withStatedDefault({ ...branchFor(branches, given.field.value), ...shared });
  const props = { ...given, schema };
  const options =
    (schema.enum as string[] | undefined) ??
    (schema.control === 'material' ? materialChoices(given.field.path) : suggestionsFor(given.field.path));
  if (given.field.path.at(-1) === 'path' || (schema.control === 'file' && !schema.pathPattern))
    return <controls.PathControl {...props} />;
  if (schema.type === 'array') return <ArrayControl {...props} />;
  if (options) return <controls.ChoiceControl {...props} options={options} />;
  if (isNumeric(schema)) return <controls.NumberControl {...props} travel={travelFor(schema, given.field.path)} />;
  if (schema.type === 'boolean') return <controls.FlagControl {...props} />;
  if (schema.type === 'string') return <controls.TextControl {...props} />;
  const named = schema.additionalProperties;
  if (isMapping(named) && (holdsObjects(named) || named.control === 'mask')) return <NamedSetControl {...props} />;
  return schema.properties ? <GroupControl {...props} /> : <controls.YamlControl {...props} />;
}
