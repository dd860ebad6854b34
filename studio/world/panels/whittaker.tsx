import { Columns2, FoldHorizontal, FoldVertical, Rows2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type BiomeTable, channelsOf } from 'verdure/internal';
import { NumberInput } from '../../controls/inputs.js';
import { shown } from '../../state/generation.js';
import { Actions, Button } from '../../ui/button.js';
import { titled } from '../../ui/format.js';
import { probed } from '../view-state.js';
import { bandOf, type ClimateAxis, painted, removed, split } from './table-edits.js';

interface WhittakerProps {
  readonly table: BiomeTable;
  readonly colours: ReadonlyMap<string, string>;
  /** The biome that a click puts in a cell. Without one, a click picks the cell's. */
  readonly brush: string | undefined;
  readonly onPick: (name: string) => void;
  readonly onChange: (table: BiomeTable) => void;
}

const LIMITS = { temperature: [-60, 60], precipitation: [0, 20_000] };

/** The share of the world's land in each cell. */
function sharesOf({ temperature, precipitation, cells }: BiomeTable): number[][] {
  const shares = cells.map((row) => row.map(() => 0));
  const samples = shown.value?.landClimates ?? [];
  for (const [celsius, rain] of samples)
    shares[bandOf(temperature, celsius)][bandOf(precipitation, rain)] += 1 / samples.length;
  return shares;
}

function isPale(colour: string = '#000000'): boolean {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 160;
}

function initials(name: string): string {
  const words = name.split(/[-\s]+/);
  return words.length > 1
    ? words
        .map((word) => word.slice(0, 2))
        .map(titled)
        .join('')
        .slice(0, 4)
    : titled(name.slice(0, 3));
}

/** The table of biomes: hot at the top and wet at the right, with its borders on the axes. */
export function Whittaker({ table, colours, brush, onPick, onChange }: WhittakerProps): VNode {
  const [focus, setFocus] = useState([0, 0]);
  const [rows, columns] = [table.temperature.length + 1, table.precipitation.length + 1];
  const [row, column] = [Math.min(focus[0], rows - 1), Math.min(focus[1], columns - 1)];
  const shares = sharesOf(table);
  const probe = probed.value;
  const under = probe && [
    bandOf(table.temperature, probe.temperature),
    bandOf(table.precipitation, probe.precipitation),
  ];
  const borders = (axis: ClimateAxis): VNode[] =>
    table[axis].map((edge, index, edges) => (
      <div
        key={`${axis} ${index + 1}`}
        class={`border ${axis}`}
        style={{ gridArea: axis === 'temperature' ? `${rows - index} / 1` : `${rows + 1} / ${index + 2}` }}
      >
        <NumberInput
          label={`${titled(axis)} border ${index + 1}`}
          value={edge}
          range={{ least: edges[index - 1] ?? LIMITS[axis][0], greatest: edges[index + 1] ?? LIMITS[axis][1] }}
          onChange={(value) =>
            onChange(
              value === undefined ? removed(table, axis, index + 1) : { ...table, [axis]: edges.with(index, value) },
            )
          }
        />
      </div>
    ));
  const move = (event: KeyboardEvent): void => {
    const by = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!by) return;
    event.preventDefault();
    (event.target as Element).parentElement
      ?.querySelector<HTMLElement>(`[data-cell="${row + by[0]},${column + by[1]}"]`)
      ?.focus();
  };
  return (
    <>
      <fieldset class="whittaker" aria-label="Table of biomes" style={{ '--columns': columns }}>
        {table.cells.flatMap((names, r) =>
          names.map((name, c) => (
            <button
              key={`${r + 1} ${c + 1}`}
              type="button"
              class={`${under?.[0] === r && under[1] === c ? 'under' : ''} ${r === row && c === column ? 'chosen' : ''} ${isPale(colours.get(name)) ? 'pale' : ''}`}
              style={{ gridArea: `${rows - r} / ${c + 2}`, background: colours.get(name) }}
              tabIndex={r === row && c === column ? 0 : -1}
              aria-label={`Row ${r + 1}, column ${c + 1}: ${titled(name)}`}
              data-cell={`${r},${c}`}
              data-hint={`${titled(name)}, with ${Math.round(100 * shares[r][c])}% of this world’s land. Click to ${brush ? `make it ${titled(brush).toLowerCase()}` : 'open it below'}.`}
              onFocus={() => setFocus([r, c])}
              onKeyDown={move}
              onClick={() => {
                setFocus([r, c]);
                if (brush) onChange(painted(table, r, c, brush));
                else onPick(name);
              }}
            >
              {initials(name)}
              {shares[r][c] > 0 && <b>{Math.max(1, Math.round(100 * shares[r][c]))}%</b>}
            </button>
          )),
        )}
        {borders('temperature')}
        {borders('precipitation')}
        <small style={{ gridArea: '1 / 1' }}>°C</small>
        <small style={{ gridArea: `${rows + 1} / ${columns + 1}` }}>mm</small>
      </fieldset>
      <Actions>
        <Button
          icon={Rows2}
          label="Split row"
          hint="Cuts the outlined cell’s row in two."
          onClick={() => onChange(split(table, 'temperature', row))}
        />
        <Button
          icon={Columns2}
          label="Split column"
          hint="Cuts the outlined cell’s column in two."
          onClick={() => onChange(split(table, 'precipitation', column))}
        />
        <Button
          kind="icon"
          icon={FoldVertical}
          label="Remove row"
          disabled={rows < 2}
          onClick={() => onChange(removed(table, 'temperature', row))}
        />
        <Button
          kind="icon"
          icon={FoldHorizontal}
          label="Remove column"
          disabled={columns < 2}
          onClick={() => onChange(removed(table, 'precipitation', column))}
        />
      </Actions>
    </>
  );
}
