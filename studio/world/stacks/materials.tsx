import type { Signal } from '@preact/signals';
import { FolderOpen, Palette } from 'lucide-preact';
import type { VNode } from 'preact';
import type { RecipePath } from 'verdure';
import { findMaterial, materialOf, PAINT_LAYERS, paintOrder, TEXTURE_KINDS } from 'verdure/internal';
import { inSight } from '../../controls/placing.js';
import { followMaterialName, materialUsers } from '../../controls/references/materials.js';
import { branchesOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { listOfPlaces } from '../../controls/wording.js';
import { editWithFiles } from '../../state/files/open-files.js';
import { followedPlace } from '../../state/followed-place.js';
import { attempt, notify } from '../../state/notices.js';
import { edit, recipe } from '../../state/recipe.js';
import { showMask, shownMask } from '../../state/shown-mask.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { thumbnailSamples } from '../../ui/bitmap.js';
import { titled } from '../../ui/format.js';
import { pickFiles } from '../../ui/transfer.js';
import type { Tool } from '../tools/tool.js';
import { useOfWorld } from '../use-of-world.js';
import { panel } from '../view-state.js';
import { rearrange } from './editing.js';
import { isPicture, mapsAmong, materialNameOf } from './map-files.js';
import { isCoat, withMaterialMoved } from './material-order.js';
import { giveMaps, MaterialFields, TextureSwatch } from './material-panel.js';
import { type Choice, freshName, ItemHead, orderAfterMove, PICTURE_SIDE, StackDock } from './parts.js';
import { withOwnSeeds } from './seeds.js';
import type { StackItem } from './stack-list.js';

/** A new material's patch has an edge that wanders by this share of its width. */
const RAGGED_SHARE = 0.06;

const selected: Signal<RecipePath | null> = followedPlace();

function isDefault(name: string): boolean {
  return findMaterial(PAINT_LAYERS, name) >= 0;
}

/** From the first coat to the last, whether on or off. */
function names(): string[] {
  return paintOrder(recipe.value.checked.materials);
}

function selectedName(): string {
  return names().find((name) => name === selected.value?.[1]) ?? names()[names().length - 1];
}

function select(name: string): void {
  [selected.value, panel.value] = [['materials', name], 'tool'];
  if (shownMask.peek()?.[0] === 'materials' && shownMask.peek()?.[1] !== name) showMask(null);
}

function fresh(wanted: string): string {
  return freshName(wanted, (name) => findMaterial(names(), name) >= 0);
}

function rename(from: string, name: string): void {
  const now = recipe.peek();
  const others = names().filter((other) => other !== from);
  if (findMaterial(others, name) >= 0) {
    notify('error', `There is a material "${name}" already.`);
    return;
  }
  // Its texture may follow from its name.
  const { texture } = materialOf(from, now.checked.materials[from]);
  const seeded = withOwnSeeds(now, ['materials', from]);
  const kept =
    texture === materialOf(name, now.checked.materials[from]).texture
      ? seeded
      : withValue(seeded, ['materials', from, 'texture'], texture);
  const written = followMaterialName(kept, now.checked, from, name);
  rearrange({ written, renaming: { path: ['materials', from], name } }, `renaming ${from}`);
}

function remove(name: string): void {
  const { written, checked } = recipe.peek();
  const [users, index] = [materialUsers(checked, name).map(({ path }) => path), names().indexOf(name)];
  const without = withValue(followMaterialName(written, checked, name), ['materials', name], undefined);
  if (!edit([], without, `removing ${name}`)) return;
  if (users.length > 0) notify('warning', `${titled(name)} is also taken out of ${listOfPlaces(checked, users)}.`);
  select(names()[Math.min(index, names().length - 1)]);
}

function duplicate(name: string): void {
  const now = recipe.peek();
  const [copy, keys] = [fresh(name), Object.keys(now.checked.materials)];
  const { texture, colour } = materialOf(name, now.checked.materials[name]);
  const own = valueAtPath(withOwnSeeds(now, ['materials', name]), ['materials', name]) as
    | Record<string, unknown>
    | undefined;
  const look = own?.maps ? {} : { texture, ...(!own?.ramp && { colour }) };
  const written = withValue(now.written, ['materials', copy], {
    ...look,
    ...own,
    ...(isDefault(name) && { where: patchInSight() }),
  });
  const order = isDefault(name)
    ? undefined
    : { of: ['materials'], places: orderAfterMove(keys.length + 1, keys.length, keys.indexOf(name) + 1) };
  if (rearrange({ written, order }, `duplicating ${name}`)) select(copy);
}

function itemOf(name: string): StackItem {
  const { where, enabled = true } = recipe.value.checked.materials[name] ?? {};
  const title = isDefault(name) ? titled(name) : name;
  const isOwn = !isDefault(name);
  const move = (to: number): void => {
    if (rearrange(withMaterialMoved(recipe.peek(), name, to), `moving ${title}`)) select(name);
  };
  return {
    key: name,
    title,
    detail:
      typeof where === 'object'
        ? where.type
        : String(where ?? (isCoat(name, recipe.value.checked.materials) ? 'automatic' : 'in biomes')),
    isSelected: name === selectedName(),
    isOn: enabled,
    select: () => select(name),
    setOn: (isOn) =>
      void edit(['materials', name, 'enabled'], isOn && undefined, `switching ${title} ${isOn ? 'on' : 'off'}`),
    duplicate: () => duplicate(name),
    ...(isCoat(name, recipe.value.checked.materials) && { move }),
    ...(isOwn && { remove: () => remove(name) }),
  };
}

/** A place for a new material, so that it shows at once. */
function patchInSight(): object {
  const polygon = branchesOf(schemaAt('materials', '*', 'where')).find(
    (branch) => propertiesOf(branch).type?.const === 'polygon',
  );
  const patch = inSight(polygon ?? {});
  const easts = (patch.points as number[][]).map(([east]) => east);
  const ragged = Number((RAGGED_SHARE * (Math.max(...easts) - Math.min(...easts))).toPrecision(2));
  return { ...patch, falloff: ragged, ragged };
}

async function addFromMaps(): Promise<void> {
  const files = await pickFiles({ accept: 'image/*' });
  if (files.length === 0) return;
  const maps = mapsAmong(
    files.map((file) => file.name),
    true,
  );
  const name = fresh(materialNameOf(String(maps.albedo)));
  const used = files.filter((file) => Object.values(maps).includes(file.name));
  await editWithFiles(['materials', name], { maps, where: patchInSight() }, used, `adding ${name}`);
  select(name);
}

function choices(): Choice[] {
  const kinds = TEXTURE_KINDS.toSorted((a, b) => Number(isDefault(a)) - Number(isDefault(b))).map((texture) => ({
    title: titled(texture),
    description: isDefault(texture)
      ? 'A second one, with a colour and a place of its own.'
      : `A generated texture, ${materialOf(texture).tileSize} m to a tile.`,
    picture: <TextureSwatch name={texture} />,
    add(): void {
      const name = fresh(texture);
      if (edit(['materials', name], { ...(name !== texture && { texture }), where: patchInSight() }, `adding ${name}`))
        select(name);
    },
  }));
  const description = 'From PBR pictures: albedo, and any of normal, roughness, occlusion and height.';
  return [{ title: 'Your own maps', description, icon: FolderOpen, add: () => attempt(addFromMaps) }, ...kinds];
}

function Dock(): VNode {
  const pictures = useOfWorld((engine, id) => engine.materialPictures(id, thumbnailSamples(PICTURE_SIDE)));
  const items = names().map((name) => ({
    ...itemOf(name),
    picture: pictures?.textures[name],
    place: pictures?.places[name] ?? null,
  }));
  return (
    <StackDock title="Materials" noun="a material" items={items} choices={choices}>
      They are painted from top to bottom, each over those before it.
    </StackDock>
  );
}

function Panel(): VNode {
  const name = selectedName();
  return (
    <div key={name}>
      <ItemHead item={itemOf(name)} onRename={isDefault(name) ? undefined : (next) => rename(name, next)} />
      <MaterialFields name={name} isDefault={isDefault(name)} />
    </div>
  );
}

export const MATERIALS: Tool = {
  name: 'Materials',
  icon: Palette,
  group: 'Stacks',
  key: 'c',
  hint: 'Colours and textures the ground. Change a default, or add your own and say where it lies.',
  Dock,
  Panel,
  dropping: {
    hint: () => `Drop the PBR maps of ${selectedName()}`,
    takes: isPicture,
    open: (files) => giveMaps(selectedName(), files),
  },
};
