// What the stacks of steps, materials and masks share.
import { Copy, type LucideIcon, Plus, Trash2 } from 'lucide-preact';
import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { TextInput } from '../../controls/inputs.js';
import { Button } from '../../ui/button.js';
import { closeDialog, Dialog, dialog } from '../../ui/dialog.js';
import { type StackItem, StackList } from './stack-list.js';

/** In CSS pixels. */
export const PICTURE_SIDE: number = 56;

/** One entry of the menu that adds to a stack. */
export interface Choice {
  readonly title: string;
  readonly description?: string;
  /** A heading, which stands over the first of its choices. */
  readonly group?: string;
  readonly icon?: LucideIcon;
  readonly picture?: VNode;
  add(): unknown;
}

function Choices({ title, choices }: { readonly title: string; readonly choices: readonly Choice[] }): VNode {
  const choose = ({ add }: Choice): void => {
    closeDialog();
    add();
  };
  return (
    <Dialog title={title} isWide>
      <div class="choices">
        {choices.map((choice, index) => (
          <Fragment key={choice.title}>
            {choice.group !== choices[index - 1]?.group && <h3>{choice.group}</h3>}
            <button type="button" aria-label={choice.title} onClick={() => choose(choice)}>
              {choice.picture ?? <i>{choice.icon && <choice.icon size={22} />}</i>}
              <span>
                <b>{choice.title}</b>
                <small>{choice.description}</small>
              </span>
            </button>
          </Fragment>
        ))}
      </div>
    </Dialog>
  );
}

interface DockProps {
  readonly title: string;
  /** As in "a step". */
  readonly noun: string;
  readonly items: readonly StackItem[];
  readonly choices: () => readonly Choice[];
  /** Over the list. */
  readonly before?: string;
  /** Under the list. */
  readonly children: ComponentChildren;
}

export function StackDock({ title, noun, items, choices, before, children }: DockProps): VNode {
  const open = (): void => {
    dialog.value = <Choices title={`Add ${noun}`} choices={choices()} />;
  };
  return (
    <section class="dock" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <Button icon={Plus} label={`Add ${noun}`} onClick={open} />
      </header>
      {before && <p class="note">{before}</p>}
      <StackList label={title} items={items} />
      <p class="note">{children}</p>
    </section>
  );
}

interface HeadProps {
  readonly item: Omit<StackItem, 'key'>;
  readonly description?: string;
  /** Without it, the name is fixed. */
  readonly onRename?: (name: string) => void;
}

/** The top of the selected item's panel. */
export function ItemHead({ item: { title, duplicate, remove }, description, onRename }: HeadProps): VNode {
  return (
    <>
      <div class="node-head item-head">
        {onRename ? <TextInput label="Name" value={title} onChange={onRename} /> : <h3>{title}</h3>}
        {duplicate && <Button kind="icon" icon={Copy} label={`Duplicate ${title}`} onClick={duplicate} />}
        {remove && <Button kind="icon" icon={Trash2} label={`Remove ${title}`} onClick={remove} />}
      </div>
      {description && <p class="note">{description}</p>}
    </>
  );
}

/** `wanted`, or that with the lowest number after it that makes it new. */
export function freshName(wanted: string, isTaken: (name: string) => boolean): string {
  const stem = wanted.replace(/\d+$/, '');
  let [name, number] = [wanted, 1];
  while (isTaken(name)) name = `${stem}${++number}`;
  return name;
}

/** For each place in a list after one item has moved, its place before. */
export function orderAfterMove(count: number, from: number, to: number): number[] {
  return [...Array(count).keys()].toSpliced(from, 1).toSpliced(to, 0, from);
}
