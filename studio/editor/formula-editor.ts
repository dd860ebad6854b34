// CodeMirror, set up for one formula. It is loaded when a formula is first shown.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { bracketMatching } from '@codemirror/language';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { formulaSuggestions, type RecipeNames } from './formula-completion.js';
import { handled, TextEditor } from './text-editor.js';

export interface FormulaEvents {
  names(): RecipeNames;
  onType(text: string): void;
  /** For Enter, and for leaving. */
  onDone(): void;
  onEscape(): void;
}

export function formulaEditor(element: HTMLElement, label: string, text: string, events: FormulaEvents): TextEditor {
  const complete = ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const before = state.sliceDoc(0, pos);
    const { length, options } = formulaSuggestions(before, events.names());
    return length > 0 || explicit || /\bbiome\(['"]$/.test(before) ? { from: pos - length, options } : null;
  };
  return new TextEditor(element, text, label, events.onType, [
    bracketMatching(),
    placeholder('smoothstep(30, 45, slope)'),
    autocompletion({ override: [complete], icons: false }),
    keymap.of([
      { key: 'Enter', run: handled(events.onDone) },
      { key: 'Escape', run: handled(events.onEscape) },
      { key: 'Tab', run: acceptCompletion },
    ]),
    EditorView.domEventHandlers({ blur: () => void events.onDone() }),
  ]);
}
