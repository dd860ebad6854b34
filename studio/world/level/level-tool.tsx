import { type Signal, signal } from '@preact/signals';
import { FileUp, Flag, Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { NEXT, RecipeField, recipeDefaults } from '../../controls/field.js';
import { Row, Toggle } from '../../controls/inputs.js';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { editWithFiles } from '../../state/files/open-files.js';
import { worldSide } from '../../state/generation.js';
import { attempt } from '../../state/notices.js';
import { recipe } from '../../state/recipe.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { Actions, Button, Segments } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { pickFiles } from '../../ui/transfer.js';
import { toTwoDigits } from '../tools/settings.js';
import type { Tool } from '../tools/tool.js';
import { showResult, showsPassability, wantsPassability } from '../view-state.js';
import { append, drafts, freshSiteName, isRouted, type List, PRESSES, siteRadius } from './drawing.js';
import { guidesFor, Items } from './items.js';
import { PlayPanel } from './play-panel.js';

type Mode = List | 'play';

const HINTS: Readonly<Record<Mode, string>> = {
  sites: 'Click to place a level pad, or drag one to move it.',
  roads: 'Drag from one site or place to another.',
  rivers: 'Drag along the course of a river.',
  locks: 'Drag round an area that should stay as it is when the rest changes.',
  play: 'Make the map fair, join its sites, and see how it plays.',
};
const SETTINGS: Readonly<Record<List, readonly string[]>> = {
  sites: ['radius', 'layer'],
  roads: ['width', 'grade', 'crossing', 'layer'],
  rivers: ['width'],
  locks: ['blend'],
};
const ROUTING = [
  {
    value: true,
    label: 'Routed',
    hint: 'Finds the cheapest way between the two ends, with switchbacks where it must.',
  },
  { value: false, label: 'Drawn', hint: 'Follows the line that you draw.' },
];

const mode: Signal<Mode> = signal('sites');

function setDraft(path: readonly (string | number)[], value: unknown): void {
  drafts.value = withValue(drafts.peek(), path, value) as typeof drafts.value;
}

async function importLines(list: 'roads' | 'rivers'): Promise<void> {
  const [file] = await pickFiles();
  const before = (valueAtPath(recipe.peek().written, [list]) as unknown[] | undefined) ?? [];
  if (file)
    await editWithFiles(
      [list],
      [...before, { path: file.name, ...drafts.peek()[list] }],
      [file],
      `opening ${file.name}`,
      [[list, before.length]],
    );
}

function ListPanel({ list }: { readonly list: List }): VNode {
  const own = drafts.value[list];
  const field = new RecipeField(
    { ...own, ...(list === 'sites' && { radius: siteRadius() }) },
    own,
    setDraft,
    [list],
    ([, ...path], parent) => recipeDefaults([list, NEXT, ...path], parent),
  );
  const find = (): void =>
    append('sites', { name: freshSiteName('Found'), count: 3, ...own, radius: siteRadius() }, 'the sites');
  const route = (next: boolean): void => {
    isRouted.value = next;
  };
  return (
    <>
      {list === 'roads' && <Segments label="How roads run" options={ROUTING} value={isRouted.value} onChange={route} />}
      <SchemaFields schema={schemaAt(list, '*')} field={field} only={SETTINGS[list]} />
      <Actions>
        {list === 'sites' && (
          <Button icon={Search} label="Find by rules" hint="Adds sites that find their own places." onClick={find} />
        )}
        {(list === 'roads' || list === 'rivers') && (
          <Button icon={FileUp} label="Import GeoJSON" onClick={() => attempt(() => importLines(list))} />
        )}
      </Actions>
      <Items list={list} />
    </>
  );
}

function LevelPanel(): VNode {
  const options = Object.entries(HINTS).map(([value, hint]) => ({ value: value as Mode, label: titled(value), hint }));
  const choose = (next: Mode): void => {
    mode.value = next;
  };
  const overlay = (isOn: boolean): void => {
    wantsPassability.value = isOn;
    if (isOn) showResult();
  };
  return (
    <>
      <Segments label="What to edit" options={options} value={mode.value} onChange={choose} />
      <Row label="Passability" hint="Colours the ground by where units can walk and build.">
        <Toggle label="Passability" value={showsPassability.value} onChange={overlay} />
      </Row>
      {mode.value === 'play' ? <PlayPanel /> : <ListPanel key={mode.value} list={mode.value} />}
    </>
  );
}

export const LEVEL: Tool = {
  name: 'Level',
  icon: Flag,
  group: 'Level',
  key: 't',
  Panel: LevelPanel,
  get hint(): string {
    return HINTS[mode.value];
  },
  get press(): Tool['press'] {
    return mode.value === 'play' ? undefined : PRESSES[mode.value];
  },
  get ring(): Tool['ring'] {
    return mode.value === 'sites' ? () => ({ radius: siteRadius(), colour: '#ffe28a' }) : undefined;
  },
  guides: () => guidesFor(mode.value === 'locks' ? 'locks' : 'sites'),
  resize: (factor) =>
    setDraft(['sites', 'radius'], toTwoDigits(Math.max(1, Math.min(worldSide() / 4, 10_000, factor * siteRadius())))),
};
