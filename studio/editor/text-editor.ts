// What the editors of recipes and of formulas share.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, EditorSelection, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { patchBetween } from '../state/editing/history.js';
import { theme } from './theme.js';

/** A fault, and the stretch of the text that has it. */
export interface Mark {
  readonly from: number;
  readonly to: number;
  readonly message: string;
}

const fromOutside = Annotation.define<true>();

/** Left to itself, Chromium styles text that is typed over a selection, and the security policy logs an error. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== 'insertText' || !data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

/** A command that uses up its key. */
export function handled(act: () => void): () => boolean {
  return () => {
    act();
    return true;
  };
}

export class TextEditor {
  private readonly view: EditorView;
  private readonly typing: Compartment = new Compartment();

  constructor(element: HTMLElement, text: string, label: string, onType: (text: string) => void, own: Extension) {
    // In a shadow root CodeMirror needs no style element, which the page's security policy would refuse.
    const root = element.attachShadow({ mode: 'open' });
    const extensions = [
      own,
      this.typing.of(history()),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.contentAttributes.of({ 'aria-label': label }),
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

  setFault(mark: Mark | undefined): void {
    const { state } = this.view;
    const within = (offset: number): number => Math.min(offset, state.doc.length);
    const marks = mark ? [{ from: within(mark.from), to: within(mark.to), message: mark.message }] : [];
    this.view.dispatch(
      setDiagnostics(
        state,
        marks.map((own) => ({ ...own, severity: 'error' })),
      ),
    );
  }

  goTo(offset: number): void {
    const selection = EditorSelection.cursor(Math.min(offset, this.view.state.doc.length));
    this.view.dispatch({ selection, scrollIntoView: true });
    this.view.focus();
  }

  dispose(): void {
    this.view.destroy();
  }
}
