import type { Signal } from '@preact/signals';
import { Brush, CircleDot, Contrast, Image, type LucideIcon, Pentagon, Shapes, Sigma, Spline } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { RecipePath } from 'verdure';
import { recipeField } from '../../controls/field.js';
import { kindWord } from '../../controls/mask-control.js';
import { canInline, followMaskName, maskNameFault, usersOf, withoutMask } from '../../controls/references/masks.js';
import { branchesOf, hintOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { chooseKind, SchemaControl } from '../../controls/schema-controls.js';
import { listOfPlaces } from '../../controls/wording.js';
import { editWithFiles } from '../../state/files/open-files.js';
import { stemOf } from '../../state/files/paths.js';
import { followedPlace } from '../../state/followed-place.js';
import { notify } from '../../state/notices.js';
import { edit, recipe } from '../../state/recipe.js';
import { isPainting, showMask, shownMask } from '../../state/shown-mask.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { thumbnailSamples } from '../../ui/bitmap.js';
import { askChoice } from '../../ui/confirm.js';
import type { Tool } from '../tools/tool.js';
import { useOfWorld } from '../use-of-world.js';
import { panel } from '../view-state.js';
import { rearrange } from './editing.js';
import { isPicture } from './map-files.js';
import { type Choice, freshName, ItemHead, orderAfterMove, PICTURE_SIDE, StackDock } from './parts.js';
import { withOwnSeeds } from './seeds.js';
import type { StackItem } from './stack-list.js';

/** Formulas to start from: a title, a name, the formula and what it picks. */
const STARTERS = [
  ['Steep ground', 'steep', 'smoothstep(25, 40, slope)', 'A formula of the slope, for cliffs and bare rock.'],
  ['Ridges', 'crests', 'smoothstep(0, 0.15, blur(curvature, 30))', 'A formula of the curvature, for worn crests.'],
  ['Gullies', 'gullies', 'smoothstep(0.3, 0.6, flow)', 'A formula of the water that runs over the ground.'],
  ['Shores', 'shores', 'smoothstep(120, 20, waterDistance)', 'A formula of the distance to the sea, lakes and rivers.'],
  ['Patches', 'patches', 'smoothstep(0, 0.3, noise(400))', 'A formula of noise, to break up another mask.'],
] as const;
/** The kinds of source that the menu offers first. */
const ICONS: ReadonlyMap<string, LucideIcon> = new Map([
  ['painted', Brush],
  ['polygon', Pentagon],
  ['curve', Spline],
  ['patch', CircleDot],
  ['file', Image],
]);

const selected: Signal<RecipePath | null> = followedPlace();

function names(): string[] {
  return Object.keys(recipe.value.checked.masks);
}

function selectedName(): string | undefined {
  return names().find((name) => name === selected.value?.[1]) ?? names()[0];
}

function select(name: string | undefined, withBrush: boolean = isPainting.peek()): void {
  [selected.value, panel.value] = [name === undefined ? null : ['masks', name], 'tool'];
  showMask(selected.peek(), withBrush);
}

function fresh(wanted: string): string {
  const stem = wanted.replace(/[^\p{L}\p{N}_]/gu, '').replace(/^\P{L}*/u, '') || 'mask';
  return freshName(stem, (name) => maskNameFault(recipe.peek().checked, name) !== undefined);
}

function rename(from: string, name: string): void {
  const now = recipe.peek();
  const fault = maskNameFault(now.checked, name);
  const written = followMaskName(withOwnSeeds(now, ['masks', from]), now.checked, from, name);
  if (fault) notify('error', fault);
  else rearrange({ written, renaming: { path: ['masks', from], name } }, `renaming ${from}`);
}

async function remove(name: string): Promise<void> {
  const before = recipe.peek().checked;
  const users = usersOf(before, name);
  const ways = ['As nowhere', 'As everywhere', ...(canInline(before, name) ? ['Keep them as they are'] : [])];
  const question = `It is used by ${listOfPlaces(
    before,
    users.map(({ path }) => path),
  )}. How should they read it from now on?`;
  const way = users.length > 0 ? await askChoice(`Remove “${name}”?`, question, ways) : ways[0];
  const now = recipe.peek();
  const index = names().indexOf(name);
  if (way === undefined || index < 0) return;
  const instead = [0, 1, valueAtPath(withOwnSeeds(now, ['masks', name]), ['masks', name])][ways.indexOf(way)];
  if (edit([], withoutMask(now.written, now.checked, name, instead), `removing ${name}`))
    select(names()[Math.min(index, names().length - 1)], false);
}

function itemOf(name: string): StackItem {
  const [mask, index] = [recipe.value.checked.masks[name], names().indexOf(name)];
  const placesAfter = (count: number, from: number, to: number): { of: RecipePath; places: number[] } => ({
    of: ['masks'],
    places: orderAfterMove(count, from, to),
  });
  return {
    key: name,
    title: name,
    detail: typeof mask === 'object' ? kindWord(mask.type) : String(mask),
    isSelected: name === selectedName(),
    select: () => select(name),
    move(to: number): void {
      const order = placesAfter(names().length, index, to);
      if (rearrange({ written: recipe.peek().written, order }, `moving ${name}`)) select(name);
    },
    duplicate(): void {
      const [now, copy, { length }] = [recipe.peek(), fresh(name), names()];
      const own = valueAtPath(withOwnSeeds(now, ['masks', name]), ['masks', name]);
      const [written, order] = [
        withValue(now.written, ['masks', copy], own),
        placesAfter(length + 1, length, index + 1),
      ];
      if (rearrange({ written, order }, `duplicating ${name}`)) select(copy);
    },
    remove: () => void remove(name),
  };
}

function choices(): Choice[] {
  const sources = branchesOf(schemaAt('masks', '*')).filter(({ properties }) => properties);
  const rank = (type: string): number => [...ICONS.keys(), type].indexOf(type);
  const ofSources = sources
    .map((schema) => ({ schema, type: String(propertiesOf(schema).type.const) }))
    .sort((a, b) => rank(a.type) - rank(b.type))
    .map(
      ({ schema, type }): Choice => ({
        title: kindWord(type),
        description: hintOf(propertiesOf(schema).type),
        icon: ICONS.get(type) ?? Shapes,
        async add(): Promise<void> {
          const name = fresh(type === 'file' ? 'picture' : type);
          await chooseKind(schema, recipeField('masks', name));
          // A file is read before it enters the recipe, and the selection waits there for it.
          selected.value = ['masks', name];
          if (names().includes(name)) select(name, type === 'painted');
        },
      }),
    );
  const ofFormulas = STARTERS.map(([title, stem, formula, description]) => ({
    title,
    description,
    icon: Sigma,
    add(): void {
      const name = fresh(stem);
      if (edit(['masks', name], formula, `adding ${name}`)) select(name, false);
    },
  }));
  return ofSources.toSpliced(ICONS.size, 0, ...ofFormulas);
}

function Dock(): VNode {
  const pictures = useOfWorld((engine, id) => engine.maskPictures(id, thumbnailSamples(PICTURE_SIDE)));
  const items = names().map((name) => ({ ...itemOf(name), picture: pictures?.[name] }));
  const name = selectedName();
  useEffect(() => {
    if (name !== undefined && shownMask.peek()?.[0] !== 'masks') showMask(['masks', name]);
  }, [name]);
  return (
    <StackDock title="Masks" noun="a mask" items={items} choices={choices}>
      {items.length > 0
        ? 'Steps, materials, plants and formulas use a mask by its name.'
        : 'A mask says where. Paint one, draw its outline, or pick ground by slope, height or water.'}
    </StackDock>
  );
}

function Panel(): VNode {
  const name = selectedName();
  if (name === undefined) return <p class="note">Add a mask at the left, and its controls appear here.</p>;
  const { checked } = recipe.value;
  const users = usersOf(checked, name).map(({ path }) => path);
  const description = users.length > 0 ? `Used by ${listOfPlaces(checked, users)}.` : 'Nothing uses it yet.';
  return (
    <div key={name}>
      <ItemHead item={itemOf(name)} description={description} onRename={(next) => rename(name, next)} />
      <SchemaControl label="Mask" schema={schemaAt('masks', '*')} field={recipeField('masks', name)} isRequired />
    </div>
  );
}

async function addPictures(files: readonly File[]): Promise<void> {
  for (const file of files.filter(({ name }) => isPicture(name))) {
    const name = fresh(stemOf(file.name));
    await editWithFiles(['masks', name], { type: 'file', path: file.name }, [file], `adding ${name}`);
    select(name, false);
  }
}

export const MASKS: Tool = {
  name: 'Masks',
  icon: Contrast,
  group: 'Stacks',
  key: 'k',
  hint: 'Names places by a formula, an outline, a picture or a brush, for steps, materials and plants to use.',
  Dock,
  Panel,
  dropping: { hint: () => 'Drop pictures to make masks of them', takes: isPicture, open: addPictures },
};
