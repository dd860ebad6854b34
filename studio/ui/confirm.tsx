import { Button } from './button.js';
import { closeDialog, Dialog, dialog } from './dialog.js';

/** Resolves with undefined if the dialog is closed in any other way. The last choice is the one put forward. */
export function askChoice<Choice extends string>(
  title: string,
  text: string,
  choices: readonly Choice[],
): Promise<Choice | undefined> {
  return new Promise((resolve) => {
    let chosen: Choice | undefined;
    const accept = (choice: Choice) => (): void => {
      chosen = choice;
      closeDialog();
    };
    const footer = (
      <>
        <Button label="Cancel" onClick={closeDialog} />
        {choices.map((choice) => (
          <Button
            key={choice}
            kind={choice === choices.at(-1) ? 'primary' : 'plain'}
            label={choice}
            onClick={accept(choice)}
          />
        ))}
      </>
    );
    const question = (
      <Dialog key={title} title={title} footer={footer}>
        <p>{text}</p>
      </Dialog>
    );
    dialog.value = question;
    const stop = dialog.subscribe((open) => {
      if (open === question) return;
      stop();
      resolve(chosen);
    });
  });
}

export async function confirm(title: string, text: string, action: string): Promise<boolean> {
  return (await askChoice(title, text, [action])) === action;
}
