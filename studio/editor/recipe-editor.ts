// CodeMirror, set up for recipes. It is loaded when the Recipe tab is first opened.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, type IndentContext, indentService } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, Compartment, EditorSelection } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from '@codemirror/view';
import { patchBetween } from '../state/editing/history.js';
import { suggestionsAt } from './completion.js';
import type { Fault } from './faults.js';
import { theme } from './theme.js';

export interface EditorEvents {
  onType(text: string): void;
  onApply(): void;
}

const fromOutside = Annotation.define<true>();

function complete(context: CompletionContext): CompletionResult | null {
  const { from, text: word } = context.matchBefore(/[\w-]*/) ?? { from: context.pos, text: '' };
  if (!context.explicit && !/^[a-z]/i.test(word)) return null;
  const text = context.state.doc.toString();
  const rest = /^[\w-]*/.exec(text.slice(context.pos))?.[0] ?? '';
  return { from, options: suggestionsAt(text, from, context.pos + rest.length), validFor: /^[\w-]*$/ };
}

/** Left to itself, Chromium styles text that is typed over a selection, and the security policy logs an error. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== 'insertText' || !data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

/** The line after a key with no value belongs to that key. */
function indentUnderKey(context: IndentContext, position: number): number | undefined {
  const [, indent] = /^([ -]*)[^#]*:\s*$/.exec(context.lineAt(position, -1).text) ?? [];
  return indent === undefined || !context.simulatedBreak ? undefined : indent.length + context.unit;
}

export class RecipeEditor {
  private readonly view: EditorView;
  private readonly typing: Compartment = new Compartment();

  constructor(element: HTMLElement, text: string, { onType, onApply }: EditorEvents) {
    // In a shadow root CodeMirror needs no style element, which the page's security policy would refuse.
    const root = element.attachShadow({ mode: 'open' });
    const apply = (): boolean => {
      onApply();
      return true;
    };
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      this.typing.of(history()),
      yaml(),
      indentService.of(indentUnderKey),
      bracketMatching(),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([
        { key: 'Mod-Enter', run: apply },
        { key: 'Mod-s', run: apply },
        { key: 'Tab', run: acceptCompletion },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.contentAttributes.of({ 'aria-label': 'Recipe text' }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) onType(state.doc.toString());
      }),
      theme,
    ];
    this.view = new EditorView({ doc: text, extensions, root, parent: root });
  }

  /** Only the part that differs is replaced, so the cursor and the scrolling stay. */
  setText(text: string): void {
    const now = this.view.state.doc.toString();
    if (text === now) return;
    const [from, removed, insert] = patchBetween(now, text);
    // The editor's own undo is for typing, and must not bring back text from before this change.
    const changes = { from, to: from + removed, insert };
    this.view.dispatch({ changes, annotations: fromOutside.of(true), effects: this.typing.reconfigure([]) });
    this.view.dispatch({ effects: this.typing.reconfigure(history()) });
  }

  setFault(fault: Fault | undefined): void {
    const { state } = this.view;
    const at = ({ line, message }: Fault): Diagnostic => {
      const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
      return { from, to, message, severity: 'error' };
    };
    this.view.dispatch(setDiagnostics(state, fault ? [at(fault)] : []));
  }

  goTo(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({
      selection: EditorSelection.cursor(doc.line(Math.min(line, doc.lines)).to),
      scrollIntoView: true,
    });
    this.view.focus();
  }

  dispose(): void {
    this.view.destroy();
  }
}
