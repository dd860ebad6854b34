import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { RecipePath } from 'verdure';
import { dotted, faultOf, isMapping, scopeOf } from 'verdure/internal';
import type { Mark, TextEditor } from '../editor/text-editor.js';
import { attempt } from '../state/notices.js';
import { openWorld } from '../state/project.js';
import { abandonTrial, recipe } from '../state/recipe.js';
import { valueAtPath, withValue } from '../state/values.js';
import type { RecipeField } from './field.js';
import { biomeNames } from './wording.js';

/** Half a word is no fault, so the text is tried once the typing has paused for this many milliseconds. */
const PAUSE_MS = 250;

/** Faulty text cannot enter the recipe. It waits here, by its place and the text that it began as. */
const unfinished = new Map<string, string>();

/** Why a formula cannot stand at a key of the recipe. */
export function formulaFault(text: string, path: RecipePath): Mark | undefined {
  const scope = scopeOf(recipe.peek().checked);
  const masks = path[0] === 'masks' ? (withValue(scope.masks, path.slice(1), text) as typeof scope.masks) : scope.masks;
  // A named mask is read through its name, which finds any circle.
  const fault = faultOf({ recipe: masks === scope.masks ? text : String(path[1]), path }, { ...scope, masks });
  if (!fault) return undefined;
  if (fault.text === text) return { from: fault.span.start, to: fault.span.end, message: fault.problem };
  return { from: 0, to: text.length, message: `in ${dotted(fault.path)}: ${fault.problem}` };
}

function asMask(text: string): string | number {
  return Number.isFinite(Number(text)) ? Number(text) : text.trim();
}

interface FormulaProps {
  readonly label: string;
  readonly field: RecipeField;
  /** Whether an emptied box may take the key out. */
  readonly isOptional: boolean;
  /** When the typing has been applied or given up. */
  readonly onSettled: () => void;
}

/** A formula that completes its names. Drafts follow the typing, and Enter or leaving makes the edit. */
export function FormulaInput({ label, field, isOptional, onSettled }: FormulaProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<TextEditor>();
  const [fault, setFault] = useState<Mark>();
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);
  const stored = valueAtPath(recipe.value.checked, field.path);
  const kept = isMapping(stored) ? '' : String(stored ?? '');
  const key = JSON.stringify([openWorld.value.id, field.path, kept]);
  const faultIn = (text: string | undefined): Mark | undefined =>
    text === undefined || (isOptional && text.trim() === '') ? undefined : formulaFault(text, field.path);

  const own = {
    tryOut(): void {
      const text = unfinished.get(key);
      setFault(faultIn(text));
      if (text?.trim() && !faultIn(text)) field.set(asMask(text), 'drag');
    },
    onType(text: string): void {
      unfinished.set(key, text);
      setFault(undefined);
      clearTimeout(pause.current);
      pause.current = setTimeout(() => latest.current.tryOut(), PAUSE_MS);
    },
    onDone(): void {
      const text = unfinished.get(key);
      clearTimeout(pause.current);
      if (text === undefined) return;
      abandonTrial();
      setFault(faultIn(text));
      if (faultIn(text)) return;
      const before = recipe.peek();
      if (text.trim() !== kept) field.set(text.trim() ? asMask(text) : undefined);
      // The recipe may yet refuse it, for the sake of a key that names this mask.
      if (text.trim() !== kept && recipe.peek() === before) return;
      unfinished.delete(key);
      onSettled();
    },
    onEscape(): void {
      clearTimeout(pause.current);
      if (unfinished.delete(key)) abandonTrial();
      editor?.setText(kept);
      setFault(undefined);
      onSettled();
    },
  };
  const latest = useRef(own);
  latest.current = own;

  useEffect(() => {
    let made: TextEditor | undefined;
    void attempt(async () => {
      const { formulaEditor } = await import('../editor/formula-editor.js');
      if (!element.current) return;
      made = formulaEditor(element.current, label, '', {
        names: () => ({ masks: Object.keys(recipe.peek().checked.masks), biomes: biomeNames() }),
        onType: (text) => latest.current.onType(text),
        onDone: () => latest.current.onDone(),
        onEscape: () => latest.current.onEscape(),
      });
      setEditor(made);
      if (kept === '') made.goTo(0);
    });
    return () => {
      made?.dispose();
      clearTimeout(pause.current);
    };
  }, []);
  useEffect(() => {
    editor?.setText(unfinished.get(key) ?? kept);
    setFault(faultIn(unfinished.get(key)));
  }, [editor, key]);
  useEffect(() => editor?.setFault(fault), [editor, fault]);
  return (
    <div
      class={fault ? 'formula faulty' : 'formula'}
      data-hint="Ctrl+Space lists the names. Enter applies it, and Escape gives up."
    >
      <div ref={element} />
      {fault && (
        <p class="fault" role="alert">
          {fault.message[0].toUpperCase() + fault.message.slice(1)}
        </p>
      )}
    </div>
  );
}
