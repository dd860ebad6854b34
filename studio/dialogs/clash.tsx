import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dotted } from 'verdure/internal';
import type { Question } from '../state/editing/clashes.js';
import type { Side } from '../state/editing/merge.js';
import type { MergeConflict } from '../state/editing/merge-values.js';
import { flowText } from '../state/editing/yaml-text.js';
import { Button } from '../ui/button.js';
import { closeDialog, Dialog } from '../ui/dialog.js';

const SIDES = ['ours', 'theirs'] as const;

function shown(clash: MergeConflict, side: Side): string {
  if (clash.path.length === 0) return String(clash[side]);
  return clash[side] === undefined ? '(removed)' : flowText(clash[side]);
}

/** No side is chosen beforehand, so that a stray Enter decides nothing. */
export function ClashDialog({ question }: { readonly question: Question }): VNode {
  const { clashes, names, answer } = question;
  const [sides, setSides] = useState<readonly (Side | undefined)[]>(clashes.map(() => undefined));
  const footer = (
    <>
      <Button label="Later" onClick={closeDialog} />
      <Button
        kind="primary"
        label="Merge"
        disabled={sides.includes(undefined)}
        onClick={() => answer(sides as Side[])}
      />
    </>
  );
  return (
    <Dialog title="Which should stay?" footer={footer}>
      <p class="note">
        {clashes[0].path.length > 0
          ? 'Both sides changed these. All their other changes are merged.'
          : 'The changes of the two sides make no valid recipe together, so only one side can stay.'}
      </p>
      {clashes.map((clash, index) => {
        const name = dotted(clash.path) || 'The whole recipe';
        return (
          <fieldset key={name} class="clash">
            <legend>{name}</legend>
            {SIDES.map((side) => (
              <button
                key={side}
                type="button"
                aria-label={names[side]}
                aria-pressed={sides[index] === side}
                onClick={() => setSides(sides.with(index, side))}
              >
                <small>{names[side]}</small>
                <code>{shown(clash, side)}</code>
              </button>
            ))}
          </fieldset>
        );
      })}
    </Dialog>
  );
}
