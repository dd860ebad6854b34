// A world's files, by path, and how their paths relate.

export type Blobs = Readonly<Record<string, Blob>>;

/** The part of a path's first step before any dot. A file shares it with its sidecars, and a folder with its content. */
export function stemOf(path: string): string {
  return /^[^./]*/.exec(path)?.[0] ?? '';
}

export function lastStepOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? '';
}

/** The path of a second or later copy: `hills.png` becomes `hills-2.png`, and `scans/1.jpg` becomes `scans-2/1.jpg`. */
export function numberedPath(path: string, copy: number): string {
  return copy === 1 ? path : `${stemOf(path)}-${copy}${path.slice(stemOf(path).length)}`;
}

/** Whether a path is that of one of the files, or of their folder. */
export function isAmong(blobs: Blobs, path: string): boolean {
  return Object.keys(blobs).some((name) => name === path || name.startsWith(`${path.replace(/\/$/, '')}/`));
}

/** The first step of each path that has more than one. */
export function foldersOf(paths: readonly string[]): string[] {
  return [...new Set(paths.filter((path) => path.includes('/')).map((path) => path.split('/')[0]))];
}

export function blobsWhere(blobs: Blobs, isKept: (path: string) => boolean): Blobs {
  return Object.fromEntries(Object.entries(blobs).filter(([path]) => isKept(path)));
}
