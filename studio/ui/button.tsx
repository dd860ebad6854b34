import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

export interface ButtonProps {
  readonly label: string;
  readonly onClick: () => unknown;
  readonly icon?: LucideIcon;
  /** `icon` shows no text. */
  readonly kind?: 'plain' | 'primary' | 'quiet' | 'icon';
  /** For the line of help. */
  readonly hint?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
}

export function Button({ label, onClick, icon: Icon, kind = 'plain', hint, pressed, disabled }: ButtonProps): VNode {
  const isIcon = kind === 'icon';
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-label={label}
      aria-pressed={pressed}
      title={isIcon ? label : undefined}
      data-hint={hint}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {Icon && <Icon size={16} />}
      {!isIcon && <span>{label}</span>}
    </button>
  );
}

export interface Option<Value> {
  readonly value: Value;
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly hint?: string;
}

interface SegmentsProps<Value> {
  readonly label: string;
  readonly options: readonly Option<Value>[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
  readonly look?: 'segments' | 'tabs';
  readonly iconsOnly?: boolean;
}

/** A few choices, all in sight. */
export function Segments<Value>(props: SegmentsProps<Value>): VNode {
  const { label, options, value, onChange, look = 'segments', iconsOnly } = props;
  return (
    <fieldset class={look} aria-label={label}>
      {options.map(({ value: own, ...option }) => (
        <Button
          key={option.label}
          {...option}
          kind={iconsOnly ? 'icon' : 'quiet'}
          pressed={own === value}
          onClick={() => onChange(own)}
        />
      ))}
    </fieldset>
  );
}

export function Actions({ children }: { readonly children: ComponentChildren }): VNode {
  return <div class="actions">{children}</div>;
}
