import { computed, type ReadonlySignal } from '@preact/signals';
import { Hand } from 'lucide-preact';
import { LEVEL } from '../level/level-tool.js';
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
export const TOOLS: readonly Tool[] = [LOOK, ...BRUSHES, ...SKETCHING, LEVEL];

export const toolInHand: ReadonlySignal<Tool> = computed(() => TOOLS.find(({ name }) => name === tool.value) ?? LOOK);

export function takeTool({ name, Panel }: Tool): void {
  tool.value = name;
  if (Panel) panel.value = 'tool';
  else if (panel.peek() === 'tool') panel.value = 'stage';
}
