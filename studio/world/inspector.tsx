import type { VNode } from 'preact';
import { Segments } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { HelpLine } from '../ui/help-line.js';
import { RecipePanel } from './panels/recipe.js';
import { WorldPanel } from './panels/world.js';
import { STAGES } from './stages.js';
import { chosenTool } from './tools/tools.js';
import { isPinned, panel, stage } from './view-state.js';

function Viewing(): VNode {
  const options = [
    { value: false, label: 'See this stage', hint: 'Shows what this stage makes.' },
    { value: true, label: 'See the result', hint: 'Keeps the finished world in view while you change any stage.' },
  ];
  return (
    <Segments
      label="What the view shows"
      options={options}
      value={isPinned.value}
      onChange={(next) => {
        isPinned.value = next;
      }}
    />
  );
}

export function Inspector(): VNode {
  const tool = chosenTool.value;
  const tabs = [
    { value: 'tool', label: tool.name, Panel: tool.Panel, about: tool.hint },
    { value: 'stage', label: titled(stage.value), ...STAGES[stage.value] },
    {
      value: 'world',
      label: 'Setup',
      Panel: WorldPanel,
      about: 'Pick a stage below the view to change how it is made, or a brush at the left to shape the ground.',
    },
    {
      value: 'recipe',
      label: 'Recipe',
      Panel: RecipePanel,
      about: 'The whole world as text. Ctrl+Enter applies your changes.',
    },
  ] as const;
  const { Panel, about, label } = tabs.find(({ value }) => value === panel.value) ?? tabs[1];
  return (
    <aside class="inspector" aria-label="Settings">
      <Segments
        label="Panel"
        look="tabs"
        options={tabs.filter((tab) => tab.Panel).map(({ value, label: name }) => ({ value, label: name }))}
        value={panel.value}
        onChange={(value) => {
          panel.value = value;
        }}
      />
      <div class="panel" key={label}>
        {panel.value === 'stage' && stage.value !== 'assets' && <Viewing />}
        {Panel && <Panel />}
      </div>
      <HelpLine otherwise={about} />
    </aside>
  );
}
