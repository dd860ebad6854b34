import { Box, Camera, Footprints, Map as MapIcon, Maximize, Orbit, Plane, Sun } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { graphics, type JsonSchema, QUALITIES } from 'verdure/internal';
import type { ControlMode, Quality } from 'verdure/three';
import { ownField } from '../controls/field.js';
import { Row, Select } from '../controls/inputs.js';
import { SchemaFields } from '../controls/schema-controls.js';
import { quality } from '../state/choices.js';
import { attempt } from '../state/notices.js';
import { worldName } from '../state/project.js';
import { Button, type Option, Segments } from '../ui/button.js';
import { download } from '../ui/transfer.js';
import { useShortcuts } from '../ui/use-event.js';
import { showResult, showsClay, viewport } from './view-state.js';
import { cameraMode, projection, scenery } from './viewport/scenery.js';

const PROJECTIONS = [
  { value: '3d', label: '3D', icon: Box, hint: 'Shows the world in perspective. Key: M.' },
  { value: 'map', label: 'Map', icon: MapIcon, hint: 'Shows the world from straight above. Key: M.' },
] as const;

export const CAMERA_MODES: readonly Option<ControlMode>[] = [
  {
    value: 'orbit',
    label: 'Orbit',
    icon: Orbit,
    hint: 'Drag to turn, right-drag to pan, scroll to zoom. Double-click to stand there.',
  },
  { value: 'fly', label: 'Fly', icon: Plane, hint: 'Drag to look round. W, A, S and D fly; Shift is faster.' },
  { value: 'walk', label: 'Walk', icon: Footprints, hint: 'Drag to look round. W, A, S and D walk; Shift runs.' },
];

const SCENERY: JsonSchema = {
  properties: {
    azimuth: { type: 'number', minimum: 0, maximum: 360, unit: '°', description: 'The compass bearing of the sun.' },
    elevation: {
      type: 'number',
      minimum: 2,
      maximum: 90,
      unit: '°',
      description: 'The sun’s height above the horizon.',
    },
    haze: { type: 'number', minimum: 0, maximum: 4, description: '1 is a clear day.' },
    plants: { type: 'boolean', description: 'Whether plants and rocks are drawn.' },
    shadows: { type: 'boolean', description: 'Whether the sun casts shadows.' },
    animate: {
      type: 'boolean',
      description: 'Whether wind and waves move. Off, the view is drawn only when it changes.',
    },
  },
  required: ['azimuth', 'elevation', 'haze', 'plants', 'shadows', 'animate'],
};

/** Whether the 3D view is both wanted and to be had. */
export function isInPerspective(): boolean {
  return projection.value === '3d' && graphics() !== 'none';
}

function SceneryCard(): VNode {
  const field = ownField(scenery.value, (next) => {
    scenery.value = { ...scenery.peek(), ...next };
  });
  const choose = (next: string | undefined): void => {
    quality.value = next as Quality;
  };
  return (
    <aside class="float scenery" aria-label="Light and quality">
      <SchemaFields schema={SCENERY} field={field} />
      <Row label="Quality" hint="How much detail the view draws. The world and its files are the same.">
        <Select label="Quality" value={quality.value} options={QUALITIES} onChange={choose} />
      </Row>
    </aside>
  );
}

async function savePicture(): Promise<void> {
  const picture = await viewport.peek()?.snapshot();
  if (picture) download(`${worldName()}.png`, picture);
}

function toggleClay(): void {
  showsClay.value = !showsClay.peek();
  if (showsClay.peek()) showResult();
}

export function ViewBar(): VNode {
  const [isLighting, setLighting] = useState(false);
  const overview = (): void => viewport.peek()?.overview();
  const project = (next: '3d' | 'map'): void => {
    projection.value = next;
  };
  const steer = (next: ControlMode): void => {
    cameraMode.value = next;
  };
  useShortcuts({ m: () => project(projection.peek() === '3d' ? 'map' : '3d'), h: overview });
  return (
    <>
      <div class="float view-bar">
        {isInPerspective() && (
          <>
            <Segments label="Camera" options={CAMERA_MODES} value={cameraMode.value} onChange={steer} />
            <Button
              kind="icon"
              icon={Sun}
              label="Light and quality"
              pressed={isLighting}
              onClick={() => setLighting(!isLighting)}
            />
          </>
        )}
        <Button
          kind="quiet"
          label="Clay"
          hint="Shows the ground in one colour, to judge its shape."
          pressed={showsClay.value}
          onClick={toggleClay}
        />
        <Button kind="icon" icon={Camera} label="Save a picture" onClick={() => attempt(savePicture)} />
        <Button
          kind="icon"
          icon={Maximize}
          label="Show the whole world"
          hint="Brings the whole world back into sight. Key: H."
          onClick={overview}
        />
        {graphics() !== 'none' && (
          <Segments label="Projection" options={PROJECTIONS} value={projection.value} onChange={project} />
        )}
      </div>
      {isLighting && isInPerspective() && <SceneryCard />}
    </>
  );
}
