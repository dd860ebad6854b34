import type { VNode } from 'preact';
import { STAGE_NAMES, type StageName } from '../engine/generated.js';
import { Bitmap, thumbnailSamples } from '../ui/bitmap.js';
import { titled } from '../ui/format.js';
import { useShortcuts } from '../ui/use-event.js';
import { STAGES } from './stages.js';
import { useOfWorld } from './use-of-world.js';
import { panel, stage } from './view-state.js';

/** In CSS pixels. */
const THUMBNAIL_WIDTH = 97;

function goTo(name: StageName): void {
  [stage.value, panel.value] = [name, 'stage'];
}

export function StageRow(): VNode {
  const pictures = useOfWorld((engine, id) => engine.thumbnails(id, thumbnailSamples(THUMBNAIL_WIDTH)));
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
          <Bitmap picture={pictures?.[index]} />
          <span>{titled(name)}</span>
        </button>
      ))}
    </nav>
  );
}
