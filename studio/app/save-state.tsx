// The top bar's word on saving, with the way out of each failure.
import { useSignalEffect } from '@preact/signals';
import { Check, Ellipsis, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { ClashDialog } from '../dialogs/clash.js';
import { WorldsDialog } from '../dialogs/worlds.js';
import type { Question } from '../state/editing/clashes.js';
import { replaceFaultyFile, typingMerger } from '../state/editing/typing.js';
import { faultyFile, fileMerger } from '../state/files/file-sync.js';
import { attempt, type NoticeAction } from '../state/notices.js';
import { isServed, openWorld, recipeFile, served } from '../state/project.js';
import { autosaveFault, tabMerger } from '../state/storing/autosave.js';
import { worldSaving } from '../state/storing/save-status.js';
import type { Saving } from '../state/storing/saving.js';
import { openServed } from '../state/storing/served.js';
import { Button } from '../ui/button.js';
import { closeDialog, dialog } from '../ui/dialog.js';
import { panel } from '../world/view-state.js';
import { showWorld, view } from './views.js';

function openQuestion(): Question | null {
  return tabMerger.question.value ?? fileMerger.question.value ?? typingMerger.question.value;
}

function put(question: Question): VNode {
  dialog.value = <ClashDialog key={question} question={question} />;
  return dialog.peek() as VNode;
}

/** Puts each clash to the user once, and takes the question away if it is settled elsewhere. */
export function useQuestions(): void {
  useSignalEffect(() => {
    const question = openQuestion();
    if (!question) return undefined;
    put(question);
    return () => dialog.peek()?.key === question && closeDialog();
  });
}

export function savingOfView(): Saving {
  return view.value?.module.saving?.() ?? worldSaving.value;
}

function remedy(): NoticeAction | undefined {
  const [question, file] = [tabMerger.question.value ?? fileMerger.question.value, faultyFile.value];
  if (question) return { label: 'Choose', run: () => put(question) };
  if (file?.isMissing) return { label: 'Write it again', run: replaceFaultyFile };
  if (file) return { label: 'Mend it', run: () => showWorld().then(() => (panel.value = 'recipe')) };
  if (recipeFile.value && served.value && !isServed(openWorld.value))
    return { label: `Open ${served.value.name}`, run: openServed };
  return autosaveFault.value ? { label: 'Make room', run: () => (dialog.value = <WorldsDialog />) } : undefined;
}

export function SaveState(): VNode {
  const now = savingOfView();
  const { state, place, reason } = now;
  const action = state === 'failed' && now === worldSaving.value ? remedy() : undefined;
  const Icon = { saved: Check, saving: Ellipsis, failed: TriangleAlert }[state];
  const text = { saved: `Saved ${place}`, saving: `Saving ${place}`, failed: `Not saved: ${reason}` }[state];
  return (
    <output class={`save-state ${state}`} title={text} data-hint={reason}>
      <Icon size={14} />
      <span>{text}</span>
      {action && <Button label={action.label} onClick={() => attempt(action.run)} />}
    </output>
  );
}
