import { Box, SlidersHorizontal } from 'lucide-preact';
import type { VNode } from 'preact';
import { SEASONS, speciesName } from 'verdure/internal';
import { speciesDna } from 'verdure/plants';
import { recipeField } from '../../controls/field.js';
import { Select, Toggle } from '../../controls/inputs.js';
import { schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { spareEngine } from '../../engine/client.js';
import { shelf } from '../../garden/shelf.js';
import { attempt } from '../../state/notices.js';
import { LazyBitmap } from '../../ui/bitmap.js';
import { Actions, Button, Segments } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { pickFiles } from '../../ui/transfer.js';
import { addModel, addSpecies } from '../placement/add-asset.js';
import { NodeEditor } from '../placement/node-editor.js';
import { assetsUnder, childNodes, isPlaced, nodes, opened, type RuleNode, SPECIES } from '../placement/tree.js';

function open({ level, name }: RuleNode): void {
  opened.value = { level, name };
}

function Switch({ node }: { readonly node: RuleNode }): VNode {
  const field = recipeField('scatter', node.level, node.name, 'enabled');
  return (
    <Toggle
      label={`Place ${titled(node.name)}`}
      value={isPlaced(node)}
      disabled={node.parent && !isPlaced(node.parent)}
      onChange={(isOn) => field.set(isOn ? node.isForeign || undefined : false)}
    />
  );
}

function Portrait({ node: { name, traits } }: { readonly node: RuleNode }): VNode {
  const { species = name, model, external } = traits;
  const plant = typeof species === 'string' ? speciesName(species) : (species as never);
  if (!plant || model || external) return <Box size={22} />;
  return <LazyBitmap name={JSON.stringify(plant)} make={() => spareEngine.call((engine) => engine.portrait(plant))} />;
}

function Branch({ node }: { readonly node: RuleNode }): VNode {
  return (
    <li class={isPlaced(node) ? node.level : `${node.level} off`}>
      <div>
        <button
          type="button"
          data-hint={`Opens the rules that place ${titled(node.name).toLowerCase()}.`}
          onClick={() => open(node)}
        >
          {node.level === 'assets' && <Portrait node={node} />}
          {titled(node.name)}
        </button>
        <Switch node={node} />
      </div>
      {node.level === 'groups' && <Branches parent={node} />}
    </li>
  );
}

function Branches({ parent }: { readonly parent: RuleNode }): VNode {
  return (
    <ul class="branches">
      {childNodes(parent).map((node) => (
        <Branch key={`${node.level} ${node.name}`} node={node} />
      ))}
    </ul>
  );
}

function Adding(): VNode {
  const yours = new Map(shelf.value.map((dna) => [`${dna.name} (yours)`, dna]));
  const add = (name: string = ''): void => void addSpecies(yours.get(name) ?? speciesDna(name), !yours.has(name));
  const pickModel = async (): Promise<void> => {
    for (const file of await pickFiles({ accept: '.glb' })) await addModel(file);
  };
  return (
    <Actions>
      <Select
        label="Add a species"
        none="Add a species…"
        value={undefined}
        options={[...yours.keys(), ...SPECIES]}
        onChange={add}
      />
      <Button
        icon={Box}
        label="Add a model"
        hint="Scatters a GLB model of your own."
        onClick={() => attempt(pickModel)}
      />
    </Actions>
  );
}

export function AssetsPanel(): VNode {
  const node = nodes.value.find(({ level, name }) => level === opened.value?.level && name === opened.value.name);
  if (node) return <NodeEditor key={`${node.level} ${node.name}`} node={node} />;
  const [season, scatter] = [recipeField('season'), { schema: schemaAt('scatter'), field: recipeField('scatter') }];
  const seasons = SEASONS.map((value) => ({ value, label: titled(value) }));
  return (
    <>
      <Segments label="Season" options={seasons} value={season.value} onChange={(next) => season.set(next)} />
      <SchemaFields {...scatter} only={['enabled', 'budget', 'flora']} />
      <Adding />
      {childNodes(undefined)
        .filter((kind) => assetsUnder(kind).length > 0)
        .map((kind) => (
          <Section
            key={kind.name}
            title={`${titled(kind.name)} (${assetsUnder(kind).length})`}
            startsOpen={false}
            actions={
              <>
                <Button
                  kind="icon"
                  icon={SlidersHorizontal}
                  label={`Rules for all ${kind.name}`}
                  onClick={() => open(kind)}
                />
                <Switch node={kind} />
              </>
            }
          >
            <SchemaFields
              schema={schemaAt('scatter', 'classes', '*')}
              field={recipeField('scatter', 'classes', kind.name)}
              only={['abundance']}
            />
            <Branches parent={kind} />
          </Section>
        ))}
      <Section title="More" look="more" startsOpen={false}>
        <SchemaFields {...scatter} except={['enabled', 'budget', 'classes', 'groups', 'assets']} />
      </Section>
    </>
  );
}
