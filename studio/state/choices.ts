import { type Signal, signal } from '@preact/signals';
import { readStored, writeStored } from './storage.js';

export const QUALITIES = ['low', 'medium', 'high'] as const;
export type Quality = (typeof QUALITIES)[number];

function probe(): 'none' | 'software' | 'hardware' {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return 'none';
  const name = String(
    gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name) ? 'software' : 'hardware';
}

let found: ReturnType<typeof probe> | undefined;

/** What draws WebGL here. */
export function graphics(): ReturnType<typeof probe> {
  found ??= probe();
  return found;
}

/** A choice that the browser remembers. */
export function remembered<Choice extends string>(
  key: string,
  choices: readonly Choice[],
  usual: () => Choice,
): Signal<Choice> {
  const first = choices.find((choice) => choice === readStored(key)) ?? usual();
  const choice = signal(first);
  let isChosen = false;
  choice.subscribe((now) => {
    isChosen ||= now !== first;
    if (isChosen) writeStored(key, now);
  });
  return choice;
}

export const quality: Signal<Quality> = remembered('quality', QUALITIES, () =>
  graphics() === 'hardware' ? 'medium' : 'low',
);
