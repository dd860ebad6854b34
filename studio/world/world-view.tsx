import type { ComponentChildren, VNode } from 'preact';
import { isNamed, openFiles } from '../state/files/dropped-files.js';
import { drawn, isCurrent, shown } from '../state/generation.js';
import { notify } from '../state/notices.js';
import { HandleLayer } from './handles/handle-layer.js';
import { Inspector } from './inspector.js';
import { LegendCard, Readout, Status } from './overlays.js';
import { MaskCard } from './painting/mask-card.js';
import { Screen } from './screen.js';
import { StageRow } from './stage-row.js';
import { ToolRail } from './tool-rail.js';
import type { Tool } from './tools/tool.js';
import { chosenTool, toolInHand } from './tools/tools.js';
import { CAMERA_MODES, isInPerspective, ViewBar } from './view-bar.js';
import { panel, probed, viewed } from './view-state.js';
import { MapViewport } from './viewport/map-viewport.js';
import { SceneViewport } from './viewport/scene-viewport.js';
import { cameraMode, projection } from './viewport/scenery.js';
import type { Viewport } from './viewport/viewport.js';

function openMap(canvas: HTMLCanvasElement): Viewport {
  return new MapViewport(canvas);
}

function openScene(canvas: HTMLCanvasElement): Viewport | undefined {
  try {
    return new SceneViewport(canvas);
  } catch {
    notify('warning', 'The browser would not start the 3D view, so this is the map.');
    projection.value = 'map';
    return undefined;
  }
}

function Stage({ children }: { readonly children: ComponentChildren }): VNode {
  const isReady = isCurrent() && drawn.value?.id === shown.value?.id && drawn.value?.stage === viewed.value;
  return (
    <div class="stage" aria-busy={!isReady}>
      {children}
    </div>
  );
}

/** How to move, where the readout will be once the pointer is on the ground. */
function Directions(): VNode | null {
  if (probed.value) return null;
  const moving = isInPerspective()
    ? CAMERA_MODES.find(({ value }) => value === cameraMode.value)?.hint
    : 'Drag to pan, scroll to zoom.';
  const { press, hint } = toolInHand.value;
  return (
    <p class="float readout directions">{press ? `${hint} The right button or two fingers move the view.` : moving}</p>
  );
}

function dropping(): Tool['dropping'] {
  return panel.value === 'tool' ? chosenTool.value.dropping : undefined;
}

export function dropHint(): string | undefined {
  return dropping()?.hint();
}

export function openDropped(files: readonly File[]): Promise<void> {
  const own = dropping();
  // A recipe opens with its files, and a newer copy of a file that the recipe names replaces it, whatever is in hand.
  const isTaken =
    own &&
    files.some(({ name }) => own.takes(name)) &&
    !files.some(({ name }) => /\.(ya?ml|zip)$/i.test(name)) &&
    !files.every(isNamed);
  return isTaken ? own.open(files) : openFiles(files);
}

export function View(): VNode {
  const { Dock } = chosenTool.value;
  return (
    <main class="workspace world">
      <div class="sidebar">
        <ToolRail />
        {Dock && <Dock />}
      </div>
      <Stage>
        {isInPerspective() ? <Screen key="3d" open={openScene} /> : <Screen key="map" open={openMap} />}
        <HandleLayer />
        <MaskCard />
        <ViewBar />
        <Status />
        <Directions />
        <Readout />
        <LegendCard />
      </Stage>
      <StageRow />
      <Inspector />
    </main>
  );
}
