import { untracked, useSignal, useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { RecipeTextError } from 'verdure/internal';
import { type Fault, faultIn, markOf } from '../../editor/faults.js';
import type { TextEditor } from '../../editor/text-editor.js';
import { applyTyped, discardTyped, replaceFaultyFile, type, unapplied } from '../../state/editing/typing.js';
import { failure } from '../../state/generation.js';
import { attempt, report } from '../../state/notices.js';
import { recipeFile } from '../../state/project.js';
import { recipe, worldDocument } from '../../state/recipe.js';
import { Actions, Button } from '../../ui/button.js';
import { confirm } from '../../ui/confirm.js';

/** Half a word is no fault, so the text is checked once the typing has paused for this long. */
const PAUSE_MS = 400;

function textOnShow(): string {
  return unapplied.value?.text ?? recipe.value.text;
}

function faultOnShow(): Fault | undefined {
  const typed = unapplied.peek();
  if (typed) return faultIn(typed.text, typed, typed.base);
  return faultIn(recipe.peek().text, failure.peek() ?? {}, worldDocument.peek().good ?? '');
}

async function replaceFile(name: string): Promise<void> {
  const text = 'The file gets the recipe of the world on show. Undo brings its present text back into the editor.';
  if (await confirm(`Replace ${name}?`, text, 'Replace')) await replaceFaultyFile();
}

/** What the editor holds, where that is not plain. */
function noteOnText(): string | undefined {
  const [typed, own] = [unapplied.value, worldDocument.value.typed];
  if (!typed) return undefined;
  if (!own) return `This is ${recipeFile.value?.name} as it is on disk. Mend it here or there.`;
  return typed.base === recipe.value.text ? undefined : 'The world has changed since you began. Apply keeps both.';
}

export function RecipePanel(): VNode {
  const element = useRef<HTMLDivElement>(null);
  const editor = useSignal<TextEditor>();
  const fault = useSignal<Fault>();
  const goToFault = (): void => fault.value && editor.peek()?.goTo(markOf(textOnShow(), fault.value).to);
  const apply = (): Promise<void> =>
    applyTyped().catch((error) => {
      if (!(error instanceof RecipeTextError)) return report(error);
      fault.value = faultOnShow();
      goToFault();
    });
  useEffect(() => {
    void attempt(async () => {
      const { recipeEditor } = await import('../../editor/recipe-editor.js');
      if (element.current) editor.value = recipeEditor(element.current, textOnShow(), { onType: type, onApply: apply });
    });
    return () => editor.peek()?.dispose();
  }, []);
  useSignalEffect(() => {
    editor.value?.setText(textOnShow());
    void [unapplied.value, failure.value];
    const timer = setTimeout(() => {
      fault.value = faultOnShow();
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  });
  useSignalEffect(() => editor.value?.setFault(fault.value && markOf(untracked(textOnShow), fault.value)));
  const [note, file, { line, message } = {} as Partial<Fault>] = [noteOnText(), recipeFile.value, fault.value];
  const isFile = file && unapplied.value && !worldDocument.value.typed;
  return (
    <div class="recipe-panel">
      <div ref={element} class="recipe-editor" />
      {line && (
        <button type="button" class="fault" onClick={goToFault}>
          <span role="alert">{`Line ${line}: ${message}`}</span>
        </button>
      )}
      {note && <p class="note">{note}</p>}
      <Actions>
        {isFile ? (
          <Button label="Use the last good recipe" onClick={() => attempt(() => replaceFile(file.name))} />
        ) : (
          <Button label="Discard" disabled={!unapplied.value} onClick={discardTyped} />
        )}
        <Button kind="primary" label="Apply" disabled={!unapplied.value} onClick={apply} />
      </Actions>
    </div>
  );
}
