import { Button } from './button.js';
import { closeDialog, Dialog, dialog } from './dialog.js';

/** Resolves with false if the dialog is closed in any other way than by `action`. */
export function confirm(title: string, text: string, action: string): Promise<boolean> {
  return new Promise((resolve) => {
    let isConfirmed = false;
    const accept = (): void => {
      isConfirmed = true;
      closeDialog();
    };
    const footer = (
      <>
        <Button label="Cancel" onClick={closeDialog} />
        <Button kind="primary" label={action} onClick={accept} />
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
      resolve(isConfirmed);
    });
  });
}
