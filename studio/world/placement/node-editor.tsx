import { ArrowLeft, Radar, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { giverOf, type JsonSchema, sharersOf, whyIneffective, whyIneffectiveIn } from 'verdure/internal';
import { recipeField } from '../../controls/field.js';
import { Row, Select } from '../../controls/inputs.js';
import { propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaControl } from '../../controls/schema-controls.js';
import { ChoiceControl } from '../../controls/value-controls.js';
import { biomeNames, labelFor } from '../../controls/wording.js';
import { recipe } from '../../state/recipe.js';
import { Button } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { spotlight } from '../view-state.js';
import { partOf } from './amounts.js';
import { AmountControl, RulesControl } from './rule-controls.js';
import { assetsUnder, inherited, isPlaced, nodes, opened, type RuleNode, surroundings } from './tree.js';

const AMOUNTS = ['abundance', 'density', 'weight'];
const CONDITIONS = [
  ...['biomes', 'slope', 'height', 'temperature', 'precipitation', 'moisture', 'soil', 'soilDepth', 'water'],
  ...['freshWater', 'coast', 'road', 'site', 'shade', 'mask', 'cover', 'cluster'],
];
const PATTERN = ['spacing', 'patchiness', 'patchSize', 'stands'];
/** The rest say what it is, which is settled when it is added. */
const HIDDEN = ['enabled', 'rules', 'species', 'model', 'external'];

/** A condition that excludes little or nothing, to narrow from. */
function startOf(key: string, schema: JsonSchema): unknown {
  const own: Record<string, unknown> = {
    biomes: biomeNames(),
    cluster: { radius: 20, spacing: 80 },
    cover: { grass: 1, scrub: 1, forest: 1, dirt: 1 },
    shade: 'any',
    mask: Object.keys({ ...recipe.peek().checked.scatter.masks, ...recipe.peek().checked.masks })[0] ?? 1,
    soil: (schema.items as JsonSchema | undefined)?.enum,
  };
  const [low, high] = (schema.prefixItems ?? []) as JsonSchema[];
  return own[key] ?? [Math.max(low.minimum ?? 0, key === 'temperature' ? -40 : 0), Math.min(high.maximum ?? 0, 10_000)];
}

function Spotlight({ node }: { readonly node: RuleNode }): VNode {
  const [isOn, setOn] = useState(false);
  const names = assetsUnder(node);
  useEffect(() => {
    spotlight.value = isOn ? names : null;
    return () => {
      spotlight.value = null;
    };
  }, [isOn, names.join()]);
  return (
    <Button
      icon={Radar}
      label="Where"
      hint="Colours the ground by how densely this grows there."
      pressed={isOn}
      onClick={() => setOn(!isOn)}
    />
  );
}

function SharedDensity({ giver, onOwn }: { readonly giver: string; readonly onOwn: () => void }): VNode {
  return (
    <Row label="Density" hint={`It shares the density of ${giver} with others, by weight.`}>
      <Button
        label="Give it its own"
        hint={`Starts from its part of the density of ${giver}, which the others then take over.`}
        onClick={onOwn}
      />
    </Row>
  );
}

/** The rules of one class, group or asset. What it inherits is shown, and becomes its own when changed. */
export function NodeEditor({ node }: { readonly node: RuleNode }): VNode {
  const around = surroundings.value;
  const field = recipeField('scatter', node.level, node.name).idleWhere(([key, biome]) => {
    const isByBiome = biome !== undefined && (key === 'density' || key === 'weight');
    return (
      around &&
      (whyIneffective(around, node, String(key)) ??
        (isByBiome ? whyIneffectiveIn(around, node, key, String(biome)) : undefined))
    );
  });
  const properties = propertiesOf(schemaAt('scatter', node.level, '*'));
  const fallback: Record<string, unknown> = inherited(node);
  const { scatter, roads, sites } = recipe.value.checked;
  const isOfUse = (key: string): boolean =>
    key in properties && (field.at(key).written !== undefined || !field.at(key).whyIneffective);
  const entry = around?.catalogue.entries.find(({ name }) => node.level === 'assets' && name === node.name);
  const isShared =
    around && entry && node.traits.density === undefined && sharersOf(around.catalogue, entry).length > 1;
  const namesAt = (level: RuleNode['level']): string[] =>
    nodes.value.filter((other) => other.level === level).map(({ name }) => name);
  const choices: Record<string, string[]> = { class: namesAt('classes'), group: namesAt('groups') };
  const control = (key: string): VNode => {
    const props = { label: labelFor(key), schema: properties[key], field: field.at(key).inheriting(fallback[key]) };
    if (key === 'rules') return <RulesControl {...props} />;
    if (key === 'density' && isShared)
      return (
        <SharedDensity
          key={key}
          giver={String(giverOf(entry)[1])}
          onOwn={() => props.field.set(partOf(around, entry))}
        />
      );
    if (key === 'density' || key === 'weight') {
      const biomes = biomeNames().filter((name) => !around || !whyIneffectiveIn(around, node, key, name));
      return <AmountControl key={key} {...props} fallback={fallback[key]} biomes={biomes} />;
    }
    return choices[key] ? (
      <ChoiceControl key={key} {...props} options={choices[key]} />
    ) : (
      <SchemaControl key={key} {...props} />
    );
  };
  const holds = (key: string): boolean => (field.at(key).value ?? fallback[key]) !== undefined;
  const choicesOf: Record<string, readonly unknown[]> = { road: roads, site: sites };
  const unused = CONDITIONS.filter((key) => !holds(key) && isOfUse(key) && choicesOf[key]?.length !== 0);
  const others = Object.keys(properties).filter(
    (key) => ![...AMOUNTS, ...CONDITIONS, ...PATTERN, ...HIDDEN].includes(key),
  );
  const close = (): void => {
    opened.value = null;
  };
  const place = node.parent
    ? `in ${[node.parent.name, node.parent.parent?.name].filter(Boolean).join(', ')}`
    : 'a class';
  return (
    <>
      <header class="node-head">
        <Button kind="icon" icon={ArrowLeft} label="Back to all assets" onClick={close} />
        <h3>
          {titled(node.name)} <small>{place}</small>
        </h3>
        <Spotlight node={node} />
        {!node.standard && (
          <Button kind="icon" icon={Trash2} label={`Remove ${node.name}`} onClick={() => field.set(undefined)} />
        )}
      </header>
      {!(scatter.enabled && isPlaced(node)) && <p class="note">It is switched off, so these rules place nothing.</p>}
      {AMOUNTS.filter((key) => isOfUse(key) && (key !== 'weight' || holds(key) || node.level === 'assets')).map(
        control,
      )}
      <Section title="Where it grows">
        {CONDITIONS.filter(holds).filter(isOfUse).map(control)}
        <Row label="Limit by" hint="Adds a condition on where it grows.">
          <Select
            label="Add a condition"
            value={undefined}
            none="Choose…"
            options={unused}
            onChange={(key) => key && field.at(key).set(startOf(key, properties[key]))}
          />
        </Row>
      </Section>
      {control('rules')}
      <Section title="Pattern">{PATTERN.filter(isOfUse).map(control)}</Section>
      <Section title="Size and look" startsOpen={false}>
        {others.filter(isOfUse).map(control)}
      </Section>
    </>
  );
}
