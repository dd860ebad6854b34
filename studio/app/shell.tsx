import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { messageOf } from 'verdure/internal';
import { attempt, notify } from '../state/notices.js';
import { openWorld } from '../state/project.js';
import { Button } from '../ui/button.js';
import { dialog } from '../ui/dialog.js';
import { Notices } from '../ui/notices.js';
import { useShortcuts } from '../ui/use-event.js';
import { DropZone } from './drop-zone.js';
import { savingOfView, useQuestions } from './save-state.js';
import { VIEWS } from './tabs.js';
import { TopBar } from './top-bar.js';
import { currentUndoing } from './undoing.js';
import { openFirstView, view } from './views.js';

/** A view that throws leaves the top bar, and with it undo and the download, working. */
function OpenView(): VNode | null {
  const [error, retry] = useErrorBoundary();
  const View = view.value?.module.View;
  if (!error) return View ? <View /> : null;
  return (
    <div class="empty" role="alert">
      <p>This view stopped: {messageOf(error)}</p>
      <Button label="Try again" onClick={retry} />
    </div>
  );
}

function tellOfSaving(): void {
  const { state, place, reason } = savingOfView();
  if (state === 'failed') notify('error', `Not saved: ${reason}`);
  else notify('done', `Every change is saved ${place} as you make it.`);
}

export function Shell(): VNode {
  useEffect(() => void attempt(() => openFirstView(VIEWS[0])), []);
  useQuestions();
  useShortcuts({
    'mod+z': () => currentUndoing().undo(),
    'mod+y': () => currentUndoing().redo(),
    'mod+shift+z': () => currentUndoing().redo(),
    'mod+s': tellOfSaving,
  });
  return (
    <>
      <TopBar />
      <OpenView key={`${view.value?.name} ${openWorld.value.id}`} />
      {dialog.value ?? <Notices />}
      <DropZone />
    </>
  );
}
