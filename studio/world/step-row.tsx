import { useSignal, useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { STEP_NAMES, type StepName } from '../engine/generated.js';
import type { StepPicture } from '../engine/pictures.js';
import { drawn, shown } from '../state/generation.js';
import { Bitmap, thumbnailSamples } from '../ui/bitmap.js';
import { titled } from '../ui/format.js';
import { useShortcuts } from '../ui/use-event.js';
import { STEPS } from './steps.js';
import { panel, step } from './view-state.js';

/** In CSS pixels. */
const THUMBNAIL_WIDTH = 97;

function goTo(name: StepName): void {
  [step.value, panel.value] = [name, 'step'];
}

export function StepRow(): VNode {
  const pictures = useSignal<{ id: number; list: readonly StepPicture[] }>({ id: 0, list: [] });
  useSignalEffect(() => {
    const world = shown.value;
    // The view itself comes first.
    if (!world || world.isDraft || drawn.value?.id !== world.id || pictures.peek().id === world.id) return;
    world.engine
      .call((engine) => engine.thumbnails(world.id, thumbnailSamples(THUMBNAIL_WIDTH)))
      .then(
        (list) => {
          pictures.value = { id: world.id, list };
        },
        () => undefined,
      );
  });
  useShortcuts(Object.fromEntries(STEP_NAMES.map((name, index) => [(index + 1) % 10, (): void => goTo(name)])));
  return (
    <nav class="step-row" aria-label="Steps">
      {STEP_NAMES.map((name, index) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === step.value}
          aria-keyshortcuts={String((index + 1) % 10)}
          data-hint={STEPS[name].about}
          onClick={() => goTo(name)}
        >
          <Bitmap picture={pictures.value.list[index]} />
          <span>{titled(name)}</span>
        </button>
      ))}
    </nav>
  );
}
