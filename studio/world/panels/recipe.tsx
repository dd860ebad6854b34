import { type Signal, signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.js';
import { commit, recipe, versionOf } from '../../state/recipe.js';
import { Actions, Button } from '../../ui/button.js';

/** Text that is typed but not applied outlives a visit to another panel. */
const typed: Signal<string | null> = signal(null);

export function RecipePanel(): VNode {
  const [fault, setFault] = useState('');
  const forget = (): void => {
    typed.value = null;
    setFault('');
  };
  const apply = (): void => {
    try {
      commit(versionOf(typed.peek() ?? recipe.peek().text, 'line'), 'the edit to the text');
      forget();
    } catch (error) {
      setFault(messageOf(error).replace(/^line:/, 'Line '));
    }
  };
  return (
    <div class="recipe-panel">
      <textarea
        class="code"
        aria-label="Recipe text"
        spellcheck={false}
        value={typed.value ?? recipe.value.text}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && apply()}
      />
      {fault && (
        <p class="fault" role="alert">
          {fault}
        </p>
      )}
      <Actions>
        <Button label="Discard" disabled={typed.value === null} onClick={forget} />
        <Button kind="primary" label="Apply" disabled={typed.value === null} onClick={apply} />
      </Actions>
    </div>
  );
}
