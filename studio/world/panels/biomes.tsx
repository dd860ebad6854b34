import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type BiomeTable, defaultBiomeNames, defaultTable, findName, resolveBiomes } from 'verdure/internal';
import { recipeField } from '../../controls/field.js';
import { Row, TextInput } from '../../controls/inputs.js';
import { propertiesOf, schemaAt } from '../../controls/schema.js';
import { SchemaControl, SchemaFields } from '../../controls/schema-controls.js';
import { labelFor } from '../../controls/wording.js';
import { keyColour } from '../../engine/ramps.js';
import { values } from '../../state/recipe.js';
import { isSame, withValue } from '../../state/values.js';
import { Actions, Button } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { Section, Swatch } from '../../ui/section.js';
import { without } from './table-edits.js';
import { Whittaker } from './whittaker.js';

const NEW_COLOUR = '#9a7fb0';
const FIRST_CHOICE = { name: 'temperate-forest', isPainting: false };

/** Every biome that has a description, whether or not the table has a place for it. */
function knownBiomes(): ReturnType<typeof resolveBiomes>['types'] {
  const { biomes } = values.value.checked;
  const names = [...new Set([...defaultBiomeNames(), ...Object.keys(biomes.types)])];
  return resolveBiomes({ ...biomes, table: { temperature: [], precipitation: [], cells: [names] } }).types;
}

export function BiomesPanel(): VNode {
  const field = recipeField('biomes');
  const { table } = resolveBiomes(values.value.checked.biomes);
  const types = knownBiomes();
  const [{ name: brush, isPainting }, setChoice] = useState(FIRST_CHOICE);
  const type = types.find(({ name }) => name === brush);
  const names = [...new Set([...types.map(({ name }) => name), brush])];
  const colours = new Map(types.map((known) => [known.name, keyColour(known)]));

  const changeTable = (next: BiomeTable | undefined, written: unknown = field.written): void => {
    const isNew = !type && next?.cells.flat().includes(brush);
    const described = isNew ? withValue(written, ['types', brush], { colour: NEW_COLOUR }) : written;
    const all = withValue(described, ['table'], isSame(next, defaultTable()) ? undefined : next);
    field.set(isSame(all, {}) ? undefined : all);
  };
  const remove = (): void => {
    changeTable(without(table, brush), withValue(field.written, ['types', brush], undefined));
    setChoice(FIRST_CHOICE);
  };
  const invent = (text: string): void => {
    const name = text.toLowerCase().replace(/\s+/g, '-');
    if (name) setChoice({ name: findName(name, names) ?? name, isPainting: true });
  };
  return (
    <>
      <fieldset class="palette" aria-label="Biome to paint with">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === brush && isPainting}
            data-hint="Pick it, then click the cells that it should have. Click it again to stop painting."
            onClick={() => setChoice({ name, isPainting: name !== brush || !isPainting })}
          >
            <Swatch colour={colours.get(name) ?? NEW_COLOUR} />
            {titled(name)}
          </button>
        ))}
      </fieldset>
      <Whittaker
        table={table}
        colours={colours}
        brush={isPainting ? brush : undefined}
        onPick={(name) => setChoice({ name, isPainting: false })}
        onChange={changeTable}
      />
      {field.at('table').written !== undefined && (
        <Actions>
          <Button label="Back to the default table" onClick={() => changeTable(undefined)} />
        </Actions>
      )}
      <Row label="New biome" hint="Name it, then click the cells where it should grow.">
        <TextInput label="New biome" value="" placeholder="Its name" onChange={invent} />
      </Row>
      <SchemaFields schema={schemaAt('biomes')} field={field} except={['table', 'types']} />
      {type && (
        <Section
          key={brush}
          title={titled(brush)}
          look="card"
          badge={<Swatch colour={keyColour(type)} />}
          actions={
            !defaultBiomeNames().includes(brush) && (
              <Button kind="icon" icon={Trash2} label={`Remove ${titled(brush)}`} onClick={remove} />
            )
          }
        >
          {!table.cells.flat().includes(brush) && (
            <p class="note">It has no cell in the table. Its settings are kept for when it has one.</p>
          )}
          {Object.entries(propertiesOf(schemaAt('biomes', 'types', '*')))
            .filter(([key]) => key !== 'spare')
            .map(([key, schema]) => (
              <SchemaControl
                key={key}
                label={labelFor(key)}
                schema={schema}
                field={field.at('types', brush, key).inheriting(type[key as keyof typeof type])}
              />
            ))}
        </Section>
      )}
    </>
  );
}
