// CodeMirror, set up for recipes. It is loaded when the Recipe tab is first opened.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { indentWithTab } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, type IndentContext, indentService } from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from '@codemirror/view';
import { formulaSuggestionsAt, suggestionsAt } from './completion.js';
import { handled, TextEditor } from './text-editor.js';

export interface EditorEvents {
  onType(text: string): void;
  onApply(): void;
}

function complete(context: CompletionContext): CompletionResult | null {
  const { from, text: word } = context.matchBefore(/[\w-]*/) ?? { from: context.pos, text: '' };
  if (!context.explicit && !/[a-z]/i.test(word)) return null;
  const text = context.state.doc.toString();
  const inFormula = formulaSuggestionsAt(text, context.pos);
  if (inFormula) return { from: context.pos - inFormula.length, options: inFormula.options };
  const rest = /^[\w-]*/.exec(text.slice(context.pos))?.[0] ?? '';
  return { from, options: suggestionsAt(text, from, context.pos + rest.length), validFor: /^[\w-]*$/ };
}

/** The line after a key with no value belongs to that key. */
function indentUnderKey(context: IndentContext, position: number): number | undefined {
  const [, indent] = /^([ -]*)[^#]*:\s*$/.exec(context.lineAt(position, -1).text) ?? [];
  return indent === undefined || !context.simulatedBreak ? undefined : indent.length + context.unit;
}

export function recipeEditor(element: HTMLElement, text: string, { onType, onApply }: EditorEvents): TextEditor {
  return new TextEditor(element, text, 'Recipe text', onType, [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    yaml(),
    indentService.of(indentUnderKey),
    bracketMatching(),
    autocompletion({ override: [complete], icons: false }),
    keymap.of([
      { key: 'Mod-Enter', run: handled(onApply) },
      { key: 'Mod-s', run: handled(onApply) },
      { key: 'Tab', run: acceptCompletion },
      indentWithTab,
      ...searchKeymap,
    ]),
  ]);
}
