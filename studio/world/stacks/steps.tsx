import type { Signal } from '@preact/signals';
import { Layers } from 'lucide-preact';
import type { VNode } from 'preact';
import type { RecipePath } from 'verdure';
import { hasGroundName, type JsonSchema } from 'verdure/internal';
import { recipeField } from '../../controls/field.js';
import { useItemKeys } from '../../controls/items.js';
import { OnGround } from '../../controls/placed.js';
import { inSight } from '../../controls/placing.js';
import { branchesOf, hintOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { titleOfStep } from '../../controls/wording.js';
import { spareEngine } from '../../engine/client.js';
import { parseRecipe } from '../../plugins.js';
import { editWithFiles, sourcePaths } from '../../state/files/open-files.js';
import { followedPlace } from '../../state/followed-place.js';
import { shown } from '../../state/generation.js';
import { edit, recipe } from '../../state/recipe.js';
import { showMask, shownMask } from '../../state/shown-mask.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { type BitmapData, LazyBitmap } from '../../ui/bitmap.js';
import { distance, titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { centreOf } from '../handles/figure.js';
import type { Pin, Tool } from '../tools/tool.js';
import { useOfWorld } from '../use-of-world.js';
import { panel } from '../view-state.js';
import { rearrange } from './editing.js';
import { type Choice, ItemHead, orderAfterMove, StackDock } from './parts.js';
import { withStepSeeds } from './seeds.js';
import type { StackItem } from './stack-list.js';

const SHARED_KEYS = ['mask', 'opacity'];

/** The menu's headings. Any other step comes under the last. */
const GROUPS: readonly (readonly [string, readonly string[]])[] = [
  ['Place something', ['layer', 'crater', 'lake', 'flatten', 'stamps']],
  ['Erode', ['weather', 'incision', 'scree', 'sediment', 'strata', 'glaciers', 'dunes', 'coast']],
  ['Reshape', ['terrace', 'curve', 'smooth', 'sharpen', 'warp', 'formula']],
  ['More', []],
];
const SAMPLE = {
  seed: 5,
  size: 900,
  simulation: 113,
  base: { type: 'noise', shape: 'none', floor: 10, height: 170, wavelength: 900 },
  scatter: { enabled: false },
};

const selected: Signal<RecipePath | null> = followedPlace();

function selectedIndex(): number {
  return Math.min(Number(selected.value?.[1] ?? Infinity), recipe.value.checked.steps.length - 1);
}

function select(index: number): void {
  [selected.value, panel.value] = [index < 0 ? null : ['steps', index], 'tool'];
  // The brush must not go on painting the mask of a step that is no longer in view.
  if (shownMask.peek()?.[0] === 'steps' && shownMask.peek()?.[1] !== index) showMask(null);
}

function stepSchemas(): Map<string, JsonSchema> {
  return new Map(branchesOf(schemaAt('steps', '*')).map((branch) => [String(propertiesOf(branch).op.const), branch]));
}

function places(): number[] {
  return [...recipe.peek().checked.steps.keys()];
}

function writtenSteps(written: unknown): unknown[] {
  return (valueAtPath(written, ['steps']) ?? []) as unknown[];
}

/** Puts a step after the one at `after`. */
function insert(step: unknown, after: number, label: string): void {
  const { written, checked } = recipe.peek();
  const { length } = checked.steps;
  const longer = {
    written: withValue(written, ['steps'], [...writtenSteps(written), step]),
    checked: { ...checked, steps: [...checked.steps, { op: (step as { op: string }).op, seed: 0 } as never] },
  };
  const order = orderAfterMove(length + 1, length, after + 1);
  if (rearrange({ written: withStepSeeds(longer, order), order: { of: ['steps'], places: order } }, label))
    select(after + 1);
}

function itemOf(index: number): Omit<StackItem, 'key'> {
  const { op, name, mask, enabled, ...own } = recipe.value.checked.steps[index];
  const title = titleOfStep(recipe.value.checked, index);
  const { radius, size } = own as { radius?: number; size?: number | number[] };
  const extent = size === undefined ? radius && `radius ${distance(radius)}` : [size].flat().map(distance).join(' × ');
  const masked = typeof mask === 'object' ? `${mask.type} mask` : mask !== undefined && `in ${mask}`;
  return {
    title,
    detail: [name && titled(op), extent, masked].filter(Boolean).join(', ') || 'everywhere',
    isSelected: index === selectedIndex(),
    isOn: enabled,
    select: () => select(index),
    setOn: (isOn) =>
      void edit(['steps', index, 'enabled'], isOn && undefined, `switching ${title} ${isOn ? 'on' : 'off'}`),
    move(to: number): void {
      const order = orderAfterMove(places().length, index, to);
      const moved = { written: withStepSeeds(recipe.peek(), order), order: { of: ['steps'], places: order } };
      if (rearrange(moved, `moving ${title}`)) select(to);
    },
    duplicate(): void {
      const copy = { ...(writtenSteps(recipe.peek().written)[index] as object), op };
      insert(name ? withValue(copy, ['name'], `${name.slice(0, 90)} copy`) : copy, index, `duplicating ${title}`);
    },
    remove(): void {
      const order = places().toSpliced(index, 1);
      const seeded = withStepSeeds(recipe.peek(), order);
      if (rearrange({ written: seeded, without: order.length > 0 ? ['steps', index] : ['steps'] }, `removing ${title}`))
        select(Math.min(index, order.length - 1));
    },
  };
}

/** The step on a small hill, for the menu. */
async function sampleOf(schema: JsonSchema): Promise<BitmapData> {
  const step = inSight(schema, { x: SAMPLE.size / 2, y: SAMPLE.size / 2, span: 1.8 * SAMPLE.size });
  const checked = parseRecipe({ ...SAMPLE, steps: [step] });
  return spareEngine.call((engine) => engine.stepSample(checked));
}

function choices(): Choice[] {
  const rank = (op: string): number => [...GROUPS.flatMap(([, ops]) => ops), op].indexOf(op);
  return [...stepSchemas()]
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([op, schema]) => ({
      title: titled(op),
      description: hintOf(propertiesOf(schema).op),
      group: GROUPS.find(([, ops]) => ops.length === 0 || ops.includes(op))?.[0],
      picture: <LazyBitmap name={`step ${op}`} make={() => sampleOf(schema)} />,
      add: () => insert(inSight(schema), selectedIndex(), `adding ${titled(op)}`),
    }));
}

function Dock(): VNode {
  const { steps } = recipe.value.checked;
  const keys = useItemKeys(steps);
  const made = useOfWorld(async (engine, id) => ({ keys, pictures: await engine.stepPictures(id) }));
  const items = steps.map((_, index) => ({
    ...itemOf(index),
    key: keys[index],
    picture: made?.pictures[made.keys.indexOf(keys[index])],
  }));
  return (
    <StackDock
      title="Steps"
      noun="a step"
      items={items}
      choices={choices}
      before={steps.length > 0 ? 'After the Eroded stage, in this order:' : undefined}
    >
      {steps.length > 0
        ? 'Then come brush strokes, water, materials and plants.'
        : 'Steps shape the ground after erosion: a crater, terraces, a lake, a level arena or your own heightmap.'}
    </StackDock>
  );
}

function Panel(): VNode {
  const index = selectedIndex();
  const keys = useItemKeys(recipe.value.checked.steps);
  if (index < 0) return <p class="note">Add a step at the left, and its controls appear here.</p>;
  const field = recipeField('steps', index);
  const op = String(field.at('op').value);
  const schema = stepSchemas().get(op) as JsonSchema;
  const rename = (name: string): void => field.at('name').set(name && name !== titled(op) ? name : undefined);
  return (
    <div key={keys[index]}>
      <ItemHead item={itemOf(index)} description={hintOf(propertiesOf(schema).op)} onRename={rename} />
      <OnGround schema={schema} field={field} />
      <SchemaFields schema={schema} field={field} except={['op', 'name', 'enabled', ...SHARED_KEYS]} />
      <Section title="Where it applies">
        <SchemaFields schema={schema} field={field} only={SHARED_KEYS} />
      </Section>
    </div>
  );
}

function pins(): Pin[] {
  const [schemas, { checked }] = [stepSchemas(), recipe.value];
  return checked.steps.flatMap((step, index) => {
    const at = centreOf(schemas.get(step.op) ?? {}, (key) => valueAtPath(step, [key]), shown.value?.size ?? [0, 0]);
    const isOther = index !== selectedIndex() || panel.value !== 'tool';
    return at && step.enabled && isOther
      ? [{ key: index, title: titleOfStep(checked, index), at, select: () => select(index) }]
      : [];
  });
}

async function layFiles(files: readonly File[]): Promise<void> {
  const { size: _, ...placed } = inSight(stepSchemas().get('layer') as JsonSchema);
  const source = { type: 'file', path: sourcePaths(files) };
  const steps = writtenSteps(recipe.peek().written);
  await editWithFiles(['steps'], [...steps, { ...placed, source }], files, `laying ${files[0].name}`, [
    ['steps', steps.length],
  ]);
  select(recipe.peek().checked.steps.length - 1);
}

export const STEPS: Tool = {
  name: 'Steps',
  icon: Layers,
  group: 'Stacks',
  key: 'e',
  hint: 'Shapes the ground after erosion, one step upon another. Drag a step’s handles on the ground to place it.',
  Dock,
  Panel,
  pins,
  dropping: { hint: () => 'Drop a heightmap to lay it on the ground', takes: hasGroundName, open: layFiles },
};
