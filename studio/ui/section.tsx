import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface SectionProps {
  readonly title: string;
  readonly children: ComponentChildren;
  readonly startsOpen?: boolean;
  readonly hint?: string;
  /** Shown before the title. */
  readonly badge?: ComponentChildren;
  /** Shown at the right of the title. */
  readonly actions?: ComponentChildren;
  readonly look?: 'section' | 'card' | 'more';
}

/** A group that folds. What is folded away is not rendered. */
export function Section({
  title,
  children,
  startsOpen = true,
  hint,
  badge,
  actions,
  look = 'section',
}: SectionProps): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <section class={`fold ${look}`} aria-label={title}>
      <header>
        <button type="button" aria-expanded={isOpen} data-hint={hint} onClick={() => setOpen(!isOpen)}>
          <ChevronRight size={13} class="chevron" />
          {badge}
          <span>{title}</span>
        </button>
        {actions}
      </header>
      {isOpen && <div class="fold-body">{children}</div>}
    </section>
  );
}

export function Swatch({ colour }: { readonly colour: string }): VNode {
  return <i class="swatch" style={{ background: colour }} />;
}
