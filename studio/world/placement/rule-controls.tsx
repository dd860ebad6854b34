import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { PlacementRule } from 'verdure/internal';
import { Row, Select, Toggle } from '../../controls/inputs.js';
import { useItemKeys } from '../../controls/items.js';
import { branchesOf, hintOf, propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { type ControlProps, NumberControl } from '../../controls/value-controls.js';
import { isSame, valueAtPath } from '../../state/values.js';
import { Actions, Button } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { Section } from '../../ui/section.js';
import { type ByBiome, largestOf, spreadOver } from './amounts.js';
import { nodes } from './tree.js';

const MANNERS = { 'keeps away from': 'repel', 'stands near': 'attract' } as const;

interface AmountProps extends ControlProps {
  /** What it has while the recipe gives it none. */
  readonly fallback: unknown;
  /** Those in which it has an effect. */
  readonly biomes: readonly string[];
}

/** One number, or one for each biome. */
export function AmountControl({ label, schema, field, fallback = 1, biomes }: AmountProps): VNode {
  const amount = { ...branchesOf(schema)[0], description: schema.description };
  const byBiome = typeof field.value === 'object' ? (field.value as ByBiome) : undefined;
  const former = useRef(typeof fallback === 'object' ? (fallback as ByBiome) : undefined);
  const travel = { least: 0, greatest: label === 'Density' ? 20_000 : 20, usual: label === 'Density' ? 10 : 1 };
  const toggle = (): void => {
    former.current = byBiome ?? former.current;
    const next = byBiome ? largestOf(byBiome) : spreadOver((field.value as number) ?? 1, biomes, former.current);
    field.set(isSame(next, fallback) ? undefined : next);
  };
  const isChanged = (name: string): boolean =>
    Boolean(field.at(name).written) && field.at(name).written !== valueAtPath(fallback, [name]);
  const isEach = (
    <Row
      label="By biome"
      whyInactive={field.whyIneffective}
      hint={`Gives each biome a ${label.toLowerCase()} of its own. Switched off, all have the largest.`}
      onReset={byBiome && field.written ? () => field.set(undefined) : undefined}
    >
      <Toggle label={`${label} by biome`} value={byBiome !== undefined} onChange={toggle} />
    </Row>
  );
  if (!byBiome)
    return (
      <>
        <NumberControl label={label} schema={{ default: 1, ...amount }} field={field} travel={travel} />
        {isEach}
      </>
    );
  return (
    <Section
      title={`${label} in each biome`}
      look="more"
      hint={hintOf(schema)}
      startsOpen={field.written !== undefined || label === 'Weight'}
    >
      {[...new Set([...biomes, ...Object.keys(byBiome).filter(isChanged)])].map((name) => (
        <NumberControl
          key={name}
          label={titled(name)}
          schema={{ ...amount, default: 0 }}
          field={field.at(name)}
          travel={travel}
          isRequired={biomes.includes(name)}
        />
      ))}
      {isEach}
    </Section>
  );
}

/** Rules towards other assets, as sentences. */
export function RulesControl({ schema, field }: ControlProps): VNode {
  const rules = (field.value ?? []) as PlacementRule[];
  const others = nodes.value.map(({ name }) => name);
  const ruleSchema = schemaAt('scatter', 'assets', '*', 'rules', '*');
  const keys = useItemKeys(rules);
  const card = ({ repel, attract, distance, strength }: PlacementRule, index: number): VNode => {
    const [manner, other] =
      repel === undefined ? (['stands near', attract] as const) : (['keeps away from', repel] as const);
    const change = (how: string | undefined, whom: string | undefined): void =>
      field.at(index).set({
        [MANNERS[how as keyof typeof MANNERS]]: whom,
        distance,
        ...(how === manner && strength !== undefined && { strength }),
      });
    const remove = (
      <Button
        kind="icon"
        icon={Trash2}
        label={`Remove rule ${index + 1}`}
        onClick={() => (rules.length > 1 ? field.at(index) : field).set(undefined)}
      />
    );
    return (
      <Section key={keys[index]} title={`${titled(manner)} ${other}`} look="card" actions={remove}>
        <div class="row" data-hint={hintOf(propertiesOf(ruleSchema)[MANNERS[manner]])}>
          <Select
            label={`Rule ${index + 1}`}
            value={manner}
            options={Object.keys(MANNERS)}
            onChange={(how) => change(how, other)}
          />
          <Select
            label={`Other of rule ${index + 1}`}
            value={other}
            options={others}
            onChange={(whom) => change(manner, whom)}
          />
        </div>
        <SchemaFields
          schema={ruleSchema}
          field={field.at(index)}
          only={attract ? ['distance', 'strength'] : ['distance']}
        />
      </Section>
    );
  };
  return (
    <Section title="Neighbours" hint={hintOf(schema)}>
      {rules.map(card)}
      <Actions>
        <Button
          icon={Plus}
          label="Add a rule"
          onClick={() => field.set([...rules, { repel: 'rocks', distance: 10 }])}
        />
      </Actions>
    </Section>
  );
}
