import { Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt, notify } from '../state/notices.js';
import { recipe } from '../state/recipe.js';
import { fragmentFor } from '../state/share-link.js';
import { Button } from '../ui/button.js';
import { Dialog, dialog } from '../ui/dialog.js';

/** Chat and mail programs cut longer links short. */
const SAFE_LENGTH = 8000;

async function copy(link: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(link);
    notify('done', 'The link is copied.');
  } catch {
    notify('warning', 'The browser would not copy it. Select the link, and copy it yourself.');
  }
}

function ShareDialog({ link }: { readonly link: string }): VNode {
  const isLocal = ['localhost', '127.0.0.1'].includes(location.hostname);
  return (
    <Dialog
      title="Share this world"
      footer={<Button kind="primary" icon={Copy} label="Copy the link" onClick={() => copy(link)} />}
    >
      <p class="note">
        The link holds the whole recipe, strokes included, and gives the same world to the bit. Nothing is uploaded.
      </p>
      <textarea
        class="code"
        aria-label="Link"
        readOnly
        rows={5}
        value={link}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      {isLocal && (
        <p class="note">This address is your own machine’s. Whoever opens it needs the studio running on theirs.</p>
      )}
      {link.length > SAFE_LENGTH && (
        <p class="note">It is long enough for some programs to cut short. The recipe file is safer to send.</p>
      )}
    </Dialog>
  );
}

export function shareWorld(): Promise<boolean> {
  return attempt(() => {
    dialog.value = <ShareDialog link={location.origin + location.pathname + fragmentFor(recipe.peek())} />;
  });
}
