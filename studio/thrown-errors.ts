// Comlink sends only the name and message of what a worker throws. Imported on both sides, this sends the rest of an InputError.
import { type TransferHandler, transferHandlers } from 'comlink';
import { InputError } from 'verdure';
import { type ErrorData, errorData, errorFromData } from 'verdure/internal';

const usual = transferHandlers.get('throw') as TransferHandler<{ value: unknown }, object>;

transferHandlers.set('throw', {
  canHandle: usual.canHandle,
  serialize: (thrown: { value: unknown }) =>
    thrown.value instanceof InputError ? [{ badInput: errorData(thrown.value) }, []] : usual.serialize(thrown),
  deserialize(sent: { badInput?: ErrorData }): unknown {
    if (sent.badInput) throw errorFromData(sent.badInput);
    return usual.deserialize(sent);
  },
});
