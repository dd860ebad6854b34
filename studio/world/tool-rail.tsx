import type { VNode } from 'preact';
import { useShortcuts } from '../ui/use-event.js';
import { chosenTool, TOOLS, takeTool, toolInHand } from './tools/tools.js';

export function ToolRail(): VNode {
  useShortcuts({
    ...Object.fromEntries(TOOLS.map((tool) => [tool.key, (): void => takeTool(tool)])),
    '[': () => toolInHand.peek().resize?.(0.8),
    ']': () => toolInHand.peek().resize?.(1.25),
  });
  return (
    <nav class="tool-rail" aria-label="Tools">
      {[...new Set(TOOLS.map(({ group }) => group))].map((group) => (
        <fieldset key={group} aria-label={group}>
          {TOOLS.filter((tool) => tool.group === group).map((tool) => (
            <button
              key={tool.name}
              type="button"
              aria-pressed={tool === chosenTool.value}
              aria-keyshortcuts={tool.key}
              data-hint={`${tool.hint}${tool.key ? ` Key: ${tool.key.toUpperCase()}.` : ''}`}
              onClick={() => takeTool(tool)}
            >
              <tool.icon size={18} />
              {tool.name}
            </button>
          ))}
        </fieldset>
      ))}
    </nav>
  );
}
