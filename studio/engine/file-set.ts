import type { Blobs } from '../state/files/paths.js';

/** Where a worker finds the files that a recipe names. */
export interface FileSet {
  readonly blobs: Blobs;
  /** The id of the server's project, if the files that are not among the blobs lie there. */
  readonly fromServer: string | false;
  /** The recipe file that the world is saved to, if it has one. */
  readonly recipeName?: string;
  /** Rises whenever a file's content may have changed. */
  readonly revision: number;
}

export const NO_FILES: FileSet = { blobs: {}, fromServer: false, revision: 0 };
