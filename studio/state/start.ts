// Finds the first world: a link's, this tab's, the server's, the one opened last, or the default.
import { presetText } from 'verdure/internal';
import { CoalescedTask } from './coalesced-task.js';
import { readProject } from './files/file-sync.js';
import { attempt } from './notices.js';
import { openWorld, served } from './project.js';
import { recipeInFragment } from './share-link.js';
import { migrateSingleSlot } from './single-slot.js';
import { onChangeElsewhere } from './storing/library.js';
import { keepSaving } from './storing/save-status.js';
import { followServer, openServed } from './storing/served.js';
import { readStored } from './storing/storage.js';
import {
  addWorld,
  FIRST_PRESET,
  followLibrary,
  listing,
  openAnother,
  openStartingPoint,
  openStored,
  switchTo,
  worldOfTab,
  worlds,
} from './worlds.js';

async function openLink(): Promise<void> {
  const linked = recipeInFragment(location.hash);
  // Else a reload would open the link again, in place of the world that was made from it.
  if (linked && (await openStartingPoint('Shared world', linked.text)))
    history.replaceState(null, '', location.pathname + location.search);
}

function openLast(): unknown {
  const last = worlds.peek().find(({ id }) => id === readStored('world'));
  return last && !last.deleted && !last.project?.saves && openStored(last);
}

export async function openFirstWorld(): Promise<void> {
  if (document.documentElement.hasAttribute('data-project')) await attempt(readProject);
  const migrated = await migrateSingleSlot();
  await listing.run();
  const ofTab = worldOfTab();
  const ways = [
    openLink,
    () => migrated && !served.peek() && switchTo(migrated),
    () => ofTab && openStored(ofTab),
    () => served.peek() && openServed(),
    openLast,
    openAnother,
  ];
  for (const way of ways) if (!openWorld.peek().id) await attempt(way);
  if (!openWorld.peek().id) await addWorld('Island', presetText(FIRST_PRESET));
  keepSaving();
  const following = new CoalescedTask(async () => void (await attempt(followLibrary)));
  onChangeElsewhere(() => void following.run());
  if (served.peek()) followServer();
  addEventListener('hashchange', () => attempt(openLink));
}
