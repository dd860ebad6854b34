import { FlaskConical, FolderOpen, Images, Mountain, Plug } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import * as z from 'zod';
import { type CultureOptions, cultureSchema } from '../../src/culture/options.js';
import { ACTIONS } from '../../src/culture/simulation/agar.js';
import { plotLabel } from '../../src/growhouse/viewer/reel.js';
import { Field } from '../controls/field.js';
import { Row, Select, TextInput } from '../controls/inputs.js';
import { SchemaFields } from '../controls/schema-controls.js';
import { attempt } from '../state/notices.js';
import { withValue } from '../state/values.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { Section } from '../ui/section.js';
import { pickFiles } from '../ui/transfer.js';
import {
  type Culture,
  colouring,
  connect,
  culture,
  makeWorld,
  openPictures,
  options,
  plot,
  readPictures,
  simulate,
  token,
  tool,
} from './culture-state.js';

const OPTIONS_SCHEMA = z.toJSONSchema(cultureSchema, { io: 'input' });
const COLOURINGS = [
  { value: 'bands', label: 'Land', hint: 'Water, grass, forest and rock by height, and snow by slope.' },
  { value: 'own', label: 'Own', hint: 'The culture’s own colours.' },
  { value: 'classes', label: 'Classes', hint: 'Each colony’s colour picks a soil and its vegetation.' },
] as const;

function Sources(): VNode {
  const [address, setAddress] = useState(culture.value?.address ?? 'http://127.0.0.1:8642');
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
          onClick={() => attempt(simulate)}
        />
      </Actions>
      <p class="note">Or follow a grow house, as it scans:</p>
      <div class="culture-address" data-hint='The address that "verdure culture serve" printed.'>
        <TextInput label="Server" value={address} onChange={setAddress} />
        <Button icon={Plug} label="Connect" onClick={() => attempt(() => connect(address))} />
      </div>
    </Section>
  );
}

function PlotChoice({ reel, pictures }: Culture): VNode {
  return (
    <Section title="Plot" startsOpen>
      <Row label="Plot" hint="A whole dish, or one of its squares.">
        <select
          aria-label="Plot"
          value={plot.value}
          onChange={({ currentTarget }) => {
            plot.value = currentTarget.value;
          }}
        >
          {reel.plots.map((known) => (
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
      {pictures && (
        <Actions>
          <Button
            kind="primary"
            icon={Mountain}
            label="Make it a world"
            hint="Uses this plot, at this time, as the base of the world."
            onClick={() => attempt(() => makeWorld(pictures))}
          />
        </Actions>
      )}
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
          value={tool.value}
          options={ACTIONS}
          onChange={(next) => {
            tool.value = next as typeof tool.value;
          }}
        />
      </Row>
    </Section>
  );
}

export function CulturePanel(): VNode {
  const shown = culture.value;
  const pictures = shown?.pictures;
  return (
    <div class="panel">
      <Sources />
      {shown && <PlotChoice {...shown} />}
      {shown?.address && <Tending />}
      {pictures && (
        <Section title="From pictures to heights" startsOpen>
          <SchemaFields
            schema={OPTIONS_SCHEMA}
            field={
              new Field(cultureSchema.parse(options.value), options.value, (path, value, gesture) => {
                if (gesture !== 'drag')
                  void attempt(() =>
                    readPictures(pictures, (withValue(options.peek(), path, value) ?? {}) as CultureOptions),
                  );
              })
            }
          />
        </Section>
      )}
    </div>
  );
}
