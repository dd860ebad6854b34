import { useSignal, useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { STAGE_NAMES, type StageName } from '../engine/generated.js';
import type { StagePicture } from '../engine/pictures.js';
import { drawn, shown } from '../state/generation.js';
import { Bitmap, thumbnailSamples } from '../ui/bitmap.js';
import { titled } from '../ui/format.js';
import { useShortcuts } from '../ui/use-event.js';
import { STAGES } from './stages.js';
import { panel, stage } from './view-state.js';

/** In CSS pixels. */
const THUMBNAIL_WIDTH = 97;

function goTo(name: StageName): void {
  [stage.value, panel.value] = [name, 'stage'];
}

export function StageRow(): VNode {
  const pictures = useSignal<{ id: number; list: readonly StagePicture[] }>({ id: 0, list: [] });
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
  useShortcuts(Object.fromEntries(STAGE_NAMES.map((name, index) => [(index + 1) % 10, (): void => goTo(name)])));
  return (
    <nav class="stage-row" aria-label="Stages">
      {STAGE_NAMES.map((name, index) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === stage.value}
          aria-keyshortcuts={String((index + 1) % 10)}
          data-hint={STAGES[name].about}
          onClick={() => goTo(name)}
        >
          <Bitmap picture={pictures.value.list[index]} />
          <span>{titled(name)}</span>
        </button>
      ))}
    </nav>
  );
}
