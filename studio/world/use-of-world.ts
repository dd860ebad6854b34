import { useSignal, useSignalEffect } from '@preact/signals';
import type { Remote } from 'comlink';
import type { Engine } from '../engine/engine.js';
import { drawn, isCurrent, shown } from '../state/generation.js';

/** What a worker says of each true world, once the view has drawn that. */
export function useOfWorld<Result>(ask: (engine: Remote<Engine>, id: number) => Promise<Result>): Result | undefined {
  const answer = useSignal<{ id: number; result?: Result }>({ id: 0 });
  useSignalEffect(() => {
    const world = shown.value;
    if (!world || !isCurrent() || drawn.value?.id !== world.id || answer.peek().id === world.id) return;
    answer.value = { ...answer.peek(), id: world.id };
    world.engine
      .call((engine) => ask(engine, world.id))
      .then(
        (result) => {
          if (answer.peek().id === world.id) answer.value = { id: world.id, result };
        },
        () => undefined,
      );
  });
  return answer.value.result;
}
