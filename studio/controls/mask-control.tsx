// Any key that takes a mask: a name, a formula, a source or painting.
import { Brush, ScanEye } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isMapping, type JsonSchema } from 'verdure/internal';
import { recipe } from '../state/recipe.js';
import { isMaskShown, isPainting, showMask } from '../state/shown-mask.js';
import { Button } from '../ui/button.js';
import { titled } from '../ui/format.js';
import type { RecipeField } from './field.js';
import { FormulaInput } from './formula-input.js';
import { FormulaSliders } from './formula-sliders.js';
import { Row } from './inputs.js';
import { branchesOf, hintOf, propertiesOf } from './schema.js';
import { ControlFrame, type ControlProps, NumberControl } from './value-controls.js';

/** The controls that lie within a mask's, which are given from outside since they hold masks in turn. */
export interface Inner {
  source(schema: JsonSchema, field: RecipeField): VNode;
  control(props: ControlProps): VNode;
  choose(schema: JsonSchema, field: RecipeField): Promise<void>;
}

const KIND_WORDS: ReadonlyMap<string, string> = new Map([['file', 'Picture or file']]);
const NAMED = 'mask ';

export function kindWord(type: string): string {
  return KIND_WORDS.get(type) ?? titled(type);
}

function MaskButtons({ label, field: { path, inUse } }: ControlProps): VNode {
  const [isShown, name] = [isMaskShown(path), label.toLowerCase()];
  const isPainted = isShown && isPainting.value;
  return (
    <>
      <Button
        kind="icon"
        icon={ScanEye}
        label={`Show ${name} on the ground`}
        pressed={isShown}
        disabled={inUse === undefined && !isShown}
        onClick={() => showMask(isShown ? null : path)}
      />
      <Button
        kind="icon"
        icon={Brush}
        label={`Paint ${name}`}
        hint="Paints or erases with a brush, over whatever the mask is now."
        pressed={isPainted}
        onClick={() => showMask(path, !isPainted)}
      />
    </>
  );
}

function PaintedFields({
  schema,
  field,
  inner,
}: {
  readonly schema: JsonSchema;
  readonly field: RecipeField;
  readonly inner: Inner;
}): VNode {
  const count = (field.at('strokes').value as unknown[]).length;
  const clear = (): void => field.set(field.at('over').written ?? { type: 'painted' });
  return (
    <>
      <Row label="Painting" hint="Undo takes back one stroke at a time.">
        <small class="wide">{`${count} ${count === 1 ? 'stroke' : 'strokes'}`}</small>
        <Button kind="quiet" label="Clear the strokes" disabled={count === 0} onClick={clear} />
      </Row>
      {inner.control({ label: 'Painted over', schema: propertiesOf(schema).over, field: field.at('over') })}
    </>
  );
}

export function MaskControl(props: ControlProps & { readonly inner: Inner }): VNode {
  const { label, schema, field, isRequired, inner } = props;
  const { inUse: value, path } = field;
  const [isTyping, setTyping] = useState(false);
  const sources = new Map(
    branchesOf(schema).flatMap((branch) =>
      branch.properties ? [[String(propertiesOf(branch).type.const), branch]] : [],
    ),
  );
  const { masks, scatter } = recipe.value.checked;
  const names = Object.keys({ ...masks, ...(path[0] === 'scatter' && path[1] !== 'masks' && scatter.masks) }).filter(
    (name) => !(path[0] === 'masks' && path[1] === name),
  );
  const isName = !isTyping && names.includes(value as string);
  const isBlank = value === undefined && !isTyping;
  // A key that may also be one number within limits keeps its slider.
  const takesAmount = schema.maximum !== undefined;
  const isAmount = takesAmount && !isTyping && (isBlank || typeof value === 'number');
  const otherKind = isBlank
    ? ''
    : isName
      ? NAMED + value
      : isMapping(value) && !isTyping
        ? String(value.type)
        : 'formula';
  const kind = isAmount ? '' : otherKind;
  const choose = (chosen: string): void => {
    setTyping(chosen === 'formula');
    const source = sources.get(chosen);
    if (chosen === 'painted') showMask(path, true);
    else if (source) void inner.choose(source, field);
    else if (chosen !== 'formula') field.set(chosen.slice(NAMED.length) || undefined);
  };
  const option = (own: string, text: string): VNode => (
    <option key={own} value={own}>
      {text}
    </option>
  );
  const source = sources.get(kind);
  const body: ComponentChildren =
    kind === 'formula' ? (
      <>
        <FormulaInput
          label={`${label} formula`}
          field={field}
          isOptional={!isRequired}
          onSettled={() => setTyping(false)}
        />
        <FormulaSliders field={field} />
      </>
    ) : kind === 'painted' && source ? (
      <PaintedFields schema={source} field={field} inner={inner} />
    ) : (
      source && inner.source(source, field)
    );
  return (
    <section class="mask-control" aria-label={label}>
      <ControlFrame {...props}>
        <select
          aria-label={label}
          value={kind}
          data-hint={source && hintOf(propertiesOf(source).type)}
          onChange={({ currentTarget }) => {
            const chosen = currentTarget.value;
            currentTarget.value = kind;
            choose(chosen);
          }}
        >
          {!isRequired && option('', takesAmount ? 'One value' : 'None')}
          {option('formula', 'Formula')}
          {names.length > 0 && (
            <optgroup label="Your masks">{names.map((name) => option(NAMED + name, name))}</optgroup>
          )}
          <optgroup label="Shapes and sources">
            {[...sources.keys()].map((type) => option(type, kindWord(type)))}
          </optgroup>
        </select>
        {sources.has('painted') && <MaskButtons {...props} />}
      </ControlFrame>
      {isAmount && (
        <div class="nested">
          <NumberControl {...props} schema={{ ...schema, type: 'number' }} isRequired />
        </div>
      )}
      {body && <div class="nested">{body}</div>}
    </section>
  );
}
