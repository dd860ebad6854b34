import { Info } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useEvent } from './use-event.js';

/** Explains the control under the pointer or the focus, from its `data-hint`. */
export function HelpLine({ otherwise }: { readonly otherwise: string }): VNode {
  const [hint, setHint] = useState<string>();
  const follow = ({ target }: Event): void =>
    setHint((target as Element).closest?.<HTMLElement>('[data-hint]')?.dataset.hint);
  useEvent('pointerover', follow);
  useEvent('focusin', follow);
  return (
    <footer class="help-line">
      <Info size={14} />
      <p>{hint || otherwise}</p>
    </footer>
  );
}
