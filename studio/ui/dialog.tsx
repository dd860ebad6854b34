import { type Signal, signal } from '@preact/signals';
import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.js';
import { Notices } from './notices.js';

/** The dialog that is open. */
export const dialog: Signal<VNode | null> = signal(null);

export function closeDialog(): void {
  dialog.value = null;
}

interface DialogProps {
  readonly title: string;
  readonly children: ComponentChildren;
  readonly beside?: ComponentChildren;
  readonly footer?: ComponentChildren;
  readonly isWide?: boolean;
}

export function Dialog({ title, children, beside, footer, isWide }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={element} class={isWide ? 'wide' : ''} aria-label={title} onClose={closeDialog}>
      <header>
        <h2>{title}</h2>
        {beside}
        <Button kind="icon" icon={X} label="Close" onClick={closeDialog} />
      </header>
      <div class="dialog-body">{children}</div>
      {footer && <footer>{footer}</footer>}
      <Notices />
    </dialog>
  );
}
