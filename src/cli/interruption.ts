const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Calls `stop` at the first Ctrl+C; a second finds no handler, and ends the process at once. Gives what undoes this. */
export function onInterrupt(stop: () => void): () => void {
  for (const name of SIGNALS) process.once(name, stop);
  return (): void => {
    for (const name of SIGNALS) process.off(name, stop);
  };
}

/** The same as a signal, for a command that listens until it ends. */
export function interruption(reason?: Error): AbortSignal {
  const controller = new AbortController();
  onInterrupt(() => controller.abort(reason));
  return controller.signal;
}
