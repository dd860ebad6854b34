// Hands the pointer to the tool in hand, and keeps the ring and the readout under it.
import { effect, signal } from '@preact/signals';
import { shown } from '../state/generation.js';
import { beginWork, cancelLatestWork } from '../state/underway.js';
import { dialog } from '../ui/dialog.js';
import type { Press } from './tools/tool.js';
import { toolInHand } from './tools/tools.js';
import { probed } from './view-state.js';
import type { MapPoint, Viewport } from './viewport/viewport.js';

/** Asks for the values at the latest place, one question at a time. */
function prober(): (at: MapPoint | null) => Promise<void> {
  let [wanted, isAsking]: [MapPoint | null, boolean] = [null, false];
  return async (at) => {
    wanted = at;
    if (!at) probed.value = null;
    if (isAsking) return;
    isAsking = true;
    for (let asked: MapPoint | null = null; wanted && wanted !== asked; ) {
      const [world, { x, y }] = [shown.peek(), wanted];
      asked = wanted;
      const answer = await world?.engine.call((engine) => engine.probe(world.id, x, y)).catch(() => null);
      if (wanted && answer) probed.value = answer;
    }
    isAsking = false;
  };
}

/** Gives a function that undoes it all. */
export function followPointer(canvas: HTMLElement, viewport: Viewport): () => void {
  const life = new AbortController();
  const options = { signal: life.signal };
  const hovered = signal<MapPoint | null>(null);
  const ask = prober();
  let down: { readonly id: number; readonly press: Press; readonly endWork: () => void } | undefined;
  const end = (how: 'release' | 'cancel'): void => {
    const { press, endWork } = down ?? {};
    down = undefined;
    endWork?.();
    press?.[how]();
  };
  const press = ({ pointerId, isPrimary, button, clientX, clientY }: PointerEvent): void => {
    end('cancel');
    hovered.value = viewport.pick(clientX, clientY);
    const begun =
      isPrimary && button === 0 && shown.peek() && hovered.value && toolInHand.peek().press?.(hovered.value);
    if (!begun) return;
    const work = { label: 'the stroke under way', cancel: () => end('cancel'), finish: async () => end('release') };
    down = { id: pointerId, press: begun, endWork: beginWork(work) };
    canvas.setPointerCapture(pointerId);
  };
  const move = ({ pointerId, buttons, clientX, clientY }: PointerEvent): void => {
    if (buttons !== 0 && pointerId !== down?.id) return;
    hovered.value = viewport.pick(clientX, clientY);
    if (hovered.value) down?.press.move(hovered.value);
  };
  const leave = ({ pointerType }: PointerEvent): void => {
    // A finger leaves whenever it lifts, and its values should stay to be read.
    if (pointerType !== 'touch') hovered.value = null;
  };
  canvas.addEventListener('pointerdown', press, options);
  canvas.addEventListener('pointermove', move, options);
  canvas.addEventListener('pointerleave', leave, options);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
  addEventListener('pointerup', ({ pointerId }) => pointerId === down?.id && end('release'), options);
  addEventListener('pointercancel', () => end('cancel'), options);
  addEventListener('keydown', ({ key }) => key === 'Escape' && !dialog.peek() && cancelLatestWork(), options);
  const stops = [
    effect(() => viewport.setToolInHand(toolInHand.value.press !== undefined)),
    effect(() => {
      const ring = toolInHand.value.ring?.();
      viewport.setRing(ring && hovered.value ? { ...hovered.value, ...ring } : null);
    }),
    effect(() => void ask(shown.value && hovered.value && { ...hovered.value })),
  ];
  return () => {
    end('release');
    life.abort();
    for (const stop of stops) stop();
    probed.value = null;
  };
}
