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

export function removeStored(key: string): void {
  if (readStored(key) !== null) localStorage.removeItem(PREFIX + key);
}

/** What follows `start` in each key that begins with it. */
export function storedUnder(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice((PREFIX + start).length));
  } catch {
    return [];
  }
}

/** What belongs to this tab alone, and outlives a reload. */
export function readOfTab(key: string): string | null {
  try {
    return sessionStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function writeOfTab(key: string, text: string): void {
  try {
    sessionStorage.setItem(PREFIX + key, text);
  } catch {
    // A reload then opens the world that any tab opened last.
  }
}
