// The browser's own storage, which a privacy mode may deny or a full disk refuse.

const PREFIX = 'verdure.';

export function readStored(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Says whether it was kept. */
export function writeStored(key: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

/** Listens for another tab's writes. */
export function onStoredElsewhere(key: string, listener: () => void): void {
  addEventListener('storage', (event) => event.key === PREFIX + key && listener());
}
