import type { Area, WorldWindow } from 'verdure';
import type { ViewStats } from 'verdure/three';
import { drawn, type Shown, shown } from '../state/generation.js';
import { recipe } from '../state/recipe.js';
import { toolInHand } from '../world/tools/tools.js';
import { markers, viewport } from '../world/view-state.js';

/** A read-only look into the page, for the tests and the benchmark. */
export interface Scripting {
  recipe(): string;
  /** Samples of the world on show. */
  window(area: Area): Promise<WorldWindow>;
  /** The world that was last drawn, and when, on the page's clock. */
  drawn(): { readonly id: number; readonly isDraft: boolean; readonly time: number } | null;
  /** The swarm's places, or the tool's guides, as x and y. */
  markers(): number[];
  /** Resolves when the 3D view has all that it needs, with what its last frame cost. */
  settled(): Promise<ViewStats | undefined>;
  pick(clientX: number, clientY: number): { x: number; y: number } | null;
}

export function exposeForScripts(): void {
  const studio: Scripting = {
    recipe: () => recipe.peek().text,
    window(area: Area): Promise<WorldWindow> {
      const { engine, id } = shown.peek() as Shown;
      return engine.call((remote) => remote.window(id, area));
    },
    drawn: () => drawn.peek(),
    markers: () => [...(markers.peek() ?? toolInHand.peek().guides?.() ?? [])],
    settled: async () => viewport.peek()?.settled?.(),
    pick: (clientX, clientY) => viewport.peek()?.pick(clientX, clientY) ?? null,
  };
  Object.assign(globalThis, { studio });
}
