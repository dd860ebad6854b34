import { computed, type ReadonlySignal } from '@preact/signals';
import { Hand } from 'lucide-preact';
import { isPainting, putBrushDown, showMask } from '../../state/shown-mask.js';
import { LEVEL } from '../level/level-tool.js';
import { MASK_BRUSH } from '../painting/brush.js';
import { MASKS } from '../stacks/masks.js';
import { MATERIALS } from '../stacks/materials.js';
import { STEPS } from '../stacks/steps.js';
import { panel, tool } from '../view-state.js';
import { BRUSHES } from './brushes.js';
import { SKETCHING } from './sketching.js';
import type { Tool } from './tool.js';

const LOOK: Tool = {
  name: 'Look',
  icon: Hand,
  group: 'Look',
  key: 'v',
  hint: 'Drag to move the view, and scroll or pinch to zoom.',
};

/** The tool rail, from top to bottom. To add a tool, list it here. */
export const TOOLS: readonly Tool[] = [LOOK, STEPS, MATERIALS, MASKS, ...BRUSHES, ...SKETCHING, LEVEL];

/** The one that is pressed in the rail. */
export const chosenTool: ReadonlySignal<Tool> = computed(() => TOOLS.find(({ name }) => name === tool.value) ?? LOOK);
/** The one that gets the pointer. A mask can be painted from any panel. */
export const toolInHand: ReadonlySignal<Tool> = computed(() => (isPainting.value ? MASK_BRUSH : chosenTool.value));

export function takeTool({ name, Panel }: Tool): void {
  if (name !== tool.peek()) showMask(null);
  putBrushDown();
  tool.value = name;
  if (Panel) panel.value = 'tool';
  else if (panel.peek() === 'tool') panel.value = 'stage';
}
