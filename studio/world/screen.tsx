import { computed, effect, untracked } from '@preact/signals';
import type { VNode } from 'preact';
import { WorkerLost } from '../engine/client.js';
import { drawn, shown } from '../state/generation.js';
import { report } from '../state/notices.js';
import { useCanvas } from '../ui/use-canvas.js';
import { keepTinting } from './painting/tint.js';
import { followPointer } from './pointer.js';
import { toolInHand } from './tools/tools.js';
import { markers, showsClay, showsPassability, spotlight, viewed, viewport } from './view-state.js';
import type { Viewport } from './viewport/viewport.js';

/** Shows the latest world and stage. One is drawn at a time, and those that pass meanwhile are skipped. */
function keepShowing(target: Viewport): () => void {
  let [isShowing, isBehind] = [false, false];
  const catchUp = async (): Promise<void> => {
    isBehind = true;
    if (isShowing) return;
    isShowing = true;
    while (isBehind && viewport.peek() === target) {
      const [world, name] = [shown.peek(), viewed.peek()];
      isBehind = false;
      if (!world) break;
      try {
        const overlay = showsPassability.peek()
          ? 'passable'
          : (!world.isDraft && spotlight.peek()) || (showsClay.peek() && 'clay');
        await target.show(world, (name === 'assets' && overlay) || name);
        if (viewport.peek() === target)
          drawn.value = { id: world.id, stage: name, isDraft: world.isDraft, time: performance.now() };
      } catch (error) {
        if (!(error instanceof WorkerLost)) report(error);
      }
    }
    isShowing = false;
  };
  return effect(() => {
    void [shown.value, viewed.value, spotlight.value, showsPassability.value, showsClay.value];
    untracked(catchUp);
  });
}

function keepMarking(target: Viewport): () => void {
  const guides = computed(() => toolInHand.value.guides?.() ?? []);
  return effect(() => {
    // Dots are seated on the ground that is drawn when they are set.
    if (guides.value.length > 0) void drawn.value;
    target.setMarkers(Float32Array.from([...guides.value, ...(markers.value ?? [])]));
  });
}

interface ScreenProps {
  /** Undefined if this way of looking is not to be had. */
  readonly open: (canvas: HTMLCanvasElement) => Viewport | undefined;
}

/** The canvas, for as long as one viewport draws on it. */
export function Screen({ open }: ScreenProps): VNode {
  const { key, ref } = useCanvas((canvas) => {
    const opened = open(canvas);
    if (!opened) return undefined;
    viewport.value = opened;
    const stops = [keepShowing(opened), followPointer(canvas, opened), keepMarking(opened), keepTinting(opened)];
    return () => {
      for (const stop of stops) stop();
      if (viewport.peek() === opened) [viewport.value, drawn.value] = [null, null];
      opened.dispose();
    };
  });
  return (
    <canvas
      key={key}
      ref={ref}
      class={toolInHand.value.press ? 'screen painting' : 'screen'}
      tabIndex={0}
      aria-label="The world"
    />
  );
}
