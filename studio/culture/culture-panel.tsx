import { FlaskConical, FolderOpen, Images, Mountain, Plug, RefreshCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ACTIONS, cultureSchema, type FrameSource, plotLabel } from 'verdure/internal';
import * as z from 'zod';
import { type Defaults, RecipeField, type Sink } from '../controls/field.js';
import { Row, Select, TextInput } from '../controls/inputs.js';
import { SchemaFields } from '../controls/schema-controls.js';
import { attempt } from '../state/notices.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { Section } from '../ui/section.js';
import { pickFiles } from '../ui/transfer.js';
import {
  choosePlot,
  colouring,
  connectGrowHouse,
  cultureTool,
  frameSource,
  openPictures,
  plot,
  setOption,
  simulateDish,
  source,
  task,
  token,
} from './culture-state.js';
import { makeWorld, showsOwnPictures, updateWorld } from './culture-world.js';

const OPTIONS_SCHEMA = z.toJSONSchema(cultureSchema, { io: 'input' });
const COLOURINGS = [
  { value: 'bands', label: 'Land', hint: 'Water, grass, forest and rock by height, and snow by slope.' },
  { value: 'own', label: 'Own', hint: 'The culture’s own colours.' },
  { value: 'classes', label: 'Classes', hint: 'Each colony’s colour picks a soil and its vegetation.' },
] as const;

function Sources(): VNode {
  const [address, setAddress] = useState(source.value.address ?? 'http://127.0.0.1:8642');
  const pick = (choice: Parameters<typeof pickFiles>[0]): Promise<boolean> =>
    attempt(async () => openPictures(await pickFiles(choice)));
  return (
    <Section title="Culture" startsOpen>
      <Actions>
        <Button
          icon={Images}
          label="Pictures"
          hint="Opens scans, photos or an animated GIF."
          onClick={() => pick({ accept: '.jpg,.jpeg,.png,.tif,.tiff,.gif' })}
        />
        <Button
          icon={FolderOpen}
          label="Folder"
          hint="Opens a folder of scans."
          onClick={() => pick({ webkitdirectory: true })}
        />
        <Button
          icon={FlaskConical}
          label="Simulate"
          hint="Grows a new virtual dish for eight days."
          disabled={task.value !== ''}
          onClick={() => attempt(simulateDish)}
        />
      </Actions>
      <p class="note">Or follow a grow house, as it scans:</p>
      <div class="culture-address" data-hint='The address that "verdure culture serve" printed.'>
        <TextInput label="Server" value={address} onChange={setAddress} />
        <Button icon={Plug} label="Connect" onClick={() => attempt(() => connectGrowHouse(address))} />
      </div>
    </Section>
  );
}

function PlotChoice({ plots }: Pick<FrameSource, 'plots'>): VNode {
  return (
    <Section title="Plot" startsOpen>
      <Row label="Plot" hint="A whole dish, or one of its squares.">
        <select
          aria-label="Plot"
          value={plot.value}
          onChange={({ currentTarget }) => attempt(() => choosePlot(currentTarget.value))}
        >
          {plots.map((known) => (
            <option key={known.id} value={known.id}>
              {plotLabel(known)}
            </option>
          ))}
        </select>
      </Row>
      <Row label="Colours">
        <Segments
          label="Colours"
          options={COLOURINGS}
          value={colouring.value}
          onChange={(next) => {
            colouring.value = next;
          }}
        />
      </Row>
      <Actions>
        {showsOwnPictures.value && (
          <Button
            icon={RefreshCw}
            label="Update this world"
            hint="Gives the open world this plot, this time and these settings, and leaves all else in it."
            disabled={task.value !== ''}
            onClick={() => attempt(updateWorld)}
          />
        )}
        <Button
          kind="primary"
          icon={Mountain}
          label="Make it a world"
          hint="Makes a world whose base is this plot, at this time."
          disabled={task.value !== ''}
          onClick={() => attempt(makeWorld)}
        />
      </Actions>
    </Section>
  );
}

function Tending(): VNode {
  return (
    <Section title="Act on the dish" startsOpen hint="Choose what to do, and click the scan.">
      <Row label="Token" hint="The keeper’s or the players’, as the server printed it.">
        <TextInput
          label="Token"
          value={token.value}
          onChange={(text) => {
            token.value = text;
          }}
        />
      </Row>
      <Row label="A click will" hint="Food and warmth speed growth, light halts it, and poison kills.">
        <Select
          label="Action"
          value={cultureTool.value}
          options={ACTIONS}
          onChange={(next) => {
            cultureTool.value = next as typeof cultureTool.value;
          }}
        />
      </Row>
    </Section>
  );
}

export function CulturePanel(): VNode {
  const { pictures, address, options } = source.value;
  const shown = frameSource.value?.plots.find(({ id }) => id === plot.value);
  const change: Sink = (path, value, gesture) => {
    if (gesture !== 'drag') void attempt(() => setOption(path, value));
  };
  const inUse: Defaults = ([key]) => (key === 'samples' && shown ? Math.max(shown.columns, shown.rows) : undefined);
  const field = new RecipeField(cultureSchema.parse(options), options, change, [], inUse);
  return (
    <div class="panel">
      <Sources />
      {frameSource.value && <PlotChoice plots={frameSource.value.plots} />}
      {frameSource.value && address !== undefined && <Tending />}
      {pictures && (
        <Section title="From pictures to heights" startsOpen>
          <SchemaFields schema={OPTIONS_SCHEMA} field={field} />
        </Section>
      )}
    </div>
  );
}
