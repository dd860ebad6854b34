import { signal } from '@preact/signals';
import { Dices, Dna as DnaIcon, GitMerge, Sprout } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { genomeOf, KINDS } from 'verdure/internal';
import { crossDna, type Dna, listSpecies, mutateDna, type PlantKind, randomDna } from 'verdure/plants';
import { NumberInput, Row, Select, Slider } from '../controls/inputs.js';
import { attempt } from '../state/notices.js';
import { Actions, Button } from '../ui/button.js';
import { randomSeed, titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { type BedPlant, plantings } from './bed.js';
import { choosePlant, regrow, sow } from './garden-state.js';
import { namedApart } from './heredity.js';
import { shelf } from './shelf.js';

const SHARE = { least: 0, greatest: 1 };

interface ShareProps {
  readonly label: string;
  readonly hint: string;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

function Share({ label, hint, value, onChange }: ShareProps): VNode {
  return (
    <Row label={label} hint={hint}>
      <Slider label={label} value={value} range={SHARE} onChange={onChange} />
      <NumberInput label={label} value={value} range={SHARE} onChange={(next) => onChange(next ?? 0)} />
    </Row>
  );
}

interface Parent {
  readonly key: string;
  readonly label: string;
  readonly dna: string | Dna;
  readonly kind: PlantKind;
}

/** The last cross. Its children are chosen as they are planted, so it is kept apart from the choice. */
const brood = signal<{ readonly parent?: string; readonly partner?: string; readonly children: readonly string[] }>({
  children: [],
});

function inTheBed(): Parent[] {
  const inOrder = plantings.value.toSorted((a, b) => a.x - b.x || a.z - b.z);
  return inOrder.map(({ id, plant: { seed } }, index) => {
    const hasNamesake = inOrder.some((other) => other.id !== id && other.plant.seed.dna.name === seed.dna.name);
    const label = `${titled(seed.dna.name)} (in the bed${hasNamesake ? `, ${index + 1}` : ''})`;
    return { key: id, label, dna: seed.dna, kind: seed.dna.kind };
  });
}

interface ParentProps {
  readonly label: string;
  readonly value: Parent;
  readonly options: readonly Parent[];
  readonly onChange: (key: string) => void;
}

function ParentChoice({ label, value, options, onChange }: ParentProps): VNode {
  return (
    <select aria-label={label} value={value.key} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {options.map(({ key, label: text }) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Crossing({ id }: { readonly id: string }): VNode {
  const [mutation, setMutation] = useState(0.03);
  const species = useMemo(listSpecies, []);
  const [bed, last] = [inTheBed(), brood.value];
  const isChild = last.children.includes(id);
  const parent = (isChild && bed.find(({ key }) => key === last.parent)) || bed.find(({ key }) => key === id) || bed[0];
  const partners = [
    ...bed.filter((other) => other !== parent),
    ...shelf.value.map((dna) => ({
      key: `yours ${dna.name}`,
      label: `${titled(dna.name)} (yours)`,
      dna,
      kind: dna.kind,
    })),
    ...species.map(({ name, kind }) => ({ key: `species ${name}`, label: titled(name), dna: name, kind })),
  ].filter(({ kind }) => genomeOf(kind) === genomeOf(parent.kind));
  const partner = partners.find(({ key }) => key === last.partner) ?? partners[0];
  const cross = (): void => {
    const dna = crossDna(parent.dna, partner.dna, { seed: randomSeed(), mutation });
    const others = [...plantings.peek().map(({ plant }) => plant.seed.dna), ...shelf.peek()];
    const child = sow(namedApart(dna, others), { age: 1 });
    const siblings = last.parent === parent.key ? last.children : [];
    brood.value = { parent: parent.key, partner: partner.key, children: [...siblings, child.id] };
  };
  const setParent = (key: string): void => {
    brood.value = { partner: partner.key, children: [] };
    choosePlant(key);
  };
  const setPartner = (key: string): void => {
    brood.value = { ...last, partner: key };
  };
  return (
    <Section title="Cross">
      <Row label="Parent" hint="It stays the same from one child to the next.">
        <ParentChoice label="Parent" value={parent} options={bed} onChange={setParent} />
      </Row>
      <Row label="With" hint="Flowers cross with flowers, and trees, shrubs and grasses with one another.">
        <ParentChoice label="Partner" value={partner} options={partners} onChange={setPartner} />
      </Row>
      <Share
        label="Mutation"
        hint="The share of the child’s genes that come from neither parent."
        value={mutation}
        onChange={setMutation}
      />
      <Actions>
        <Button
          icon={GitMerge}
          label="Plant a child"
          hint="Each gene of the child is one parent’s. Every child differs."
          onClick={() => attempt(cross)}
        />
      </Actions>
    </Section>
  );
}

export function Breeding({ planting: { id, plant } }: { readonly planting: BedPlant }): VNode {
  const [kind, setKind] = useState(plant.seed.dna.kind);
  const [wildness, setWildness] = useState(0.15);
  const roll = (): void =>
    regrow(id, 'the random DNA in place', () => ({ dna: randomDna(kind, { seed: randomSeed(), wildness }) }));
  const mutate = (): void => regrow(id, 'the mutation', (dna) => ({ dna: mutateDna(dna, { seed: randomSeed() }) }));
  const reseed = (): void => regrow(id, 'the new seed', () => ({ seed: randomSeed() }));
  return (
    <>
      <Actions>
        <Button icon={DnaIcon} label="Mutate" hint="Moves a few genes a little." onClick={() => attempt(mutate)} />
        <Button
          icon={Sprout}
          label="Another seed"
          hint="Grows another individual from the same DNA."
          onClick={() => attempt(reseed)}
        />
      </Actions>
      <Crossing id={id} />
      <Section title="Random DNA">
        <Row label="Kind">
          <Select label="Kind" value={kind} options={KINDS} onChange={(next) => setKind(next as PlantKind)} />
        </Row>
        <Share
          label="Wildness"
          hint="At 0 it stays near real species; at 1 every gene is drawn from its whole range."
          value={wildness}
          onChange={setWildness}
        />
        <Actions>
          <Button
            icon={Dices}
            label="Roll"
            hint="Gives this plant new DNA. Undo brings the old back."
            onClick={() => attempt(roll)}
          />
        </Actions>
      </Section>
    </>
  );
}
