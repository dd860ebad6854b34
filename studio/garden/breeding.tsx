import { Dices, Dna as DnaIcon, GitMerge, Sprout } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { crossDna, mutateDna, randomDna } from '../../src/plants/breeding.js';
import type { Dna } from '../../src/plants/dna.js';
import { genomeOf, KINDS, type PlantKind } from '../../src/plants/genes/genome.js';
import { listSpecies } from '../../src/plants/species.js';
import { NumberInput, Row, Select, Slider } from '../controls/inputs.js';
import { attempt } from '../state/notices.js';
import { Actions, Button } from '../ui/button.js';
import { randomSeed } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { chosen, plantings, regrow, sow } from './garden-state.js';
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

function Crossing({ dna }: { readonly dna: Dna }): VNode {
  const [picked, setPicked] = useState<string>();
  const [mutation, setMutation] = useState(0.03);
  const species = useMemo(listSpecies, []);
  const breeds = ({ kind }: Pick<Dna, 'kind'>): boolean => genomeOf(kind) === genomeOf(dna.kind);
  const neighbours = plantings.value.filter((other) => other !== chosen.value).map(({ plant }) => plant.seed.dna);
  const partners = new Map<string, string | Dna>([
    ...neighbours.filter(breeds).map((other, index) => [`${other.name} (in the bed, ${index + 1})`, other] as const),
    ...shelf.value.filter(breeds).map((other) => [`${other.name} (yours)`, other] as const),
    ...species.filter(breeds).map(({ name }) => [name, name] as const),
  ]);
  const partner = picked !== undefined && partners.has(picked) ? picked : [...partners.keys()][0];
  const cross = (): void =>
    sow(crossDna(dna, partners.get(partner) as Dna, { seed: randomSeed(), mutation }), { age: 1 });
  return (
    <Section title="Cross">
      <Row label="With" hint="Flowers cross with flowers, and trees, shrubs and grasses with one another.">
        <Select label="Partner" value={partner} options={[...partners.keys()]} onChange={setPicked} />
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

export function Breeding({ dna }: { readonly dna: Dna }): VNode {
  const [kind, setKind] = useState(dna.kind);
  const [wildness, setWildness] = useState(0.15);
  const roll = (): void => regrow(randomDna(kind, { seed: randomSeed(), wildness }), 'the random DNA');
  const mutate = (): void => regrow(mutateDna(dna, { seed: randomSeed() }), 'the mutation');
  const reseed = (): void => regrow(dna, 'the new seed', { seed: randomSeed() });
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
      <Crossing dna={dna} />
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
