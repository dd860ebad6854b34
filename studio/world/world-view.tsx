import { Maximize } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { isCurrent, shown } from '../state/generation.js';
import { Button } from '../ui/button.js';
import { Inspector } from './inspector.js';
import { LegendCard, Readout, Status } from './overlays.js';
import { Screen } from './screen.js';
import { StepRow } from './step-row.js';
import { ToolRail } from './tool-rail.js';
import { drawn, step, viewport } from './view-state.js';
import { MapViewport } from './viewport/map-viewport.js';
import type { Viewport } from './viewport/viewport.js';

function openMap(canvas: HTMLCanvasElement): Viewport {
  return new MapViewport(canvas);
}

function Stage({ children }: { readonly children: ComponentChildren }): VNode {
  const isReady = isCurrent() && drawn.value?.id === shown.value?.id && drawn.value?.step === step.value;
  return (
    <div class="stage" aria-busy={!isReady}>
      {children}
    </div>
  );
}

export function View(): VNode {
  return (
    <main class="workspace world">
      <ToolRail />
      <Stage>
        <Screen open={openMap} />
        <div class="float view-bar">
          <Button
            kind="icon"
            icon={Maximize}
            label="Show the whole world"
            onClick={() => viewport.peek()?.overview()}
          />
        </div>
        <Status />
        <Readout />
        <LegendCard />
      </Stage>
      <StepRow />
      <Inspector />
    </main>
  );
}
