import type { VNode } from 'preact';
import { InputError } from 'verdure';
import { decodeText, graphics } from 'verdure/internal';
import { dnaFromBytes, parseDna } from 'verdure/plants';
import type { Undoing } from '../app/views.js';
import { attempt } from '../state/notices.js';
import { Button } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { HelpLine } from '../ui/help-line.js';
import { useCanvas } from '../ui/use-canvas.js';
import { plantings, saveGrowth } from './bed.js';
import { GardenStage } from './garden-stage.js';
import { choosePlant, chosen, isGrowing, sow, steps } from './garden-state.js';
import { Library } from './library.js';
import { PlantPanel } from './plant-panel.js';
import { Timeline } from './timeline.js';

export { saving } from './garden-saving.js';

const LARGEST_DNA = 1 << 20;

export const undoing: Undoing = {
  labels: () => steps.labels(),
  undo: () => void attempt(() => steps.undo()),
  redo: () => void attempt(() => steps.redo()),
};

export const dropHint = (): string => 'Drop a plant’s DNA to plant it';

export async function openDropped(files: readonly File[]): Promise<void> {
  for (const file of files) {
    if (file.size > LARGEST_DNA || !/\.(json|dna)$/i.test(file.name))
      throw new InputError(`${file.name}: the garden opens DNA, as .json or .dna. Open worlds in the World view.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    sow(/\.dna$/i.test(file.name) ? dnaFromBytes(bytes, file.name) : parseDna(decodeText(bytes), file.name), {
      age: 1,
    });
  }
}

function Bed(): VNode {
  const { key, ref } = useCanvas((canvas) => {
    const stage = new GardenStage(canvas);
    // Drawing every frame in software would leave no time for the panels.
    isGrowing.value = graphics() === 'hardware';
    return () => {
      stage.dispose();
      saveGrowth();
    };
  });
  return <canvas key={key} ref={ref} class="screen" tabIndex={0} aria-label="The garden" />;
}

export function View(): VNode {
  const inOrder = plantings.value.toSorted((a, b) => a.x - b.x || a.z - b.z);
  return (
    <main class="workspace garden">
      <Library />
      <div class="stage">
        {graphics() === 'none' ? (
          <p class="empty">This browser has no WebGL 2, so the bed cannot be drawn.</p>
        ) : (
          <Bed />
        )}
        {inOrder.length > 0 && (
          <fieldset class="float bed-list" aria-label="Plants in the bed">
            {inOrder.map((planting) => (
              <Button
                key={planting.id}
                kind="quiet"
                label={titled(planting.plant.seed.dna.name)}
                pressed={planting === chosen.value}
                onClick={() => choosePlant(planting.id)}
              />
            ))}
          </fieldset>
        )}
      </div>
      <Timeline />
      <aside class="inspector" aria-label="The chosen plant">
        {chosen.value ? <PlantPanel planting={chosen.value} /> : <p class="empty">Click a species to sow it.</p>}
        <HelpLine otherwise="Click a species to sow it, and a plant to change it. Drag to look round; double-click the lawn to sow the same again." />
      </aside>
    </main>
  );
}
