// The page that `verdure build --view` opens in Chromium. The world stays in Node, and is fetched piece by piece.

import type { ScreenshotRequest } from '../build/view/pictures.js';
import { messageOf } from '../core/errors.js';
import { openPayload } from '../core/payload.js';
import type { WorldProvider } from '../three/provider.js';
import { WorldView } from '../three/world-view.js';

async function call<Result>(name: string, ...parameters: unknown[]): Promise<Result> {
  const response = await fetch(name, { method: 'POST', body: JSON.stringify(parameters) });
  if (!response.ok) throw new Error(await response.text());
  return openPayload(await response.arrayBuffer());
}

function fail(error: unknown): void {
  void call('failed', messageOf(error));
}

async function photograph(): Promise<void> {
  const { facts, shots } = await call<ScreenshotRequest>('commission');
  const provider: WorldProvider = {
    ...facts,
    window: (area) => call('window', area),
    instances: (area, options) => call('instances', area, options),
  };
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const view = new WorldView(canvas, {
    quality: 'medium',

    ...shots[0].settings,
    animate: false,
    onError: fail,
  });
  view.renderer.debug.onShaderError = (gl, program, ...shaders): void =>
    fail([gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))].join('\n'));
  for (const [index, { width, height, settings, pose, walk }] of shots.entries()) {
    canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    view.set(settings ?? {});
    if (index === 0) void view.setWorld(provider);
    view.controls.overview();
    if (walk && pose) view.controls.mode = 'walk';
    if (pose) view.controls.pose = pose;
    const picture = await view.snapshot();
    await fetch(`picture?${new URLSearchParams({ stats: JSON.stringify(view.stats) })}`, {
      method: 'POST',
      body: picture,
    });
  }
}

window.addEventListener('error', ({ message }) => fail(message));
photograph().catch(fail);
