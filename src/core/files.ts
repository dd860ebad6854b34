import { InputError, prefixed } from './errors.js';
import type { ByteSource, Files } from './host.js';

/** Keeps a file open for as long as `work` runs. */
export async function withFile<Result>(
  files: Pick<Files, 'open'>,
  path: string,
  work: (file: ByteSource) => Promise<Result>,
): Promise<Result> {
  const file = await files.open(path);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

/** Runs `work`, and puts the file's name before any complaint about it. */
export async function blaming<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const isNamed = error instanceof InputError && error.file?.startsWith(name);
    throw isNamed ? error : prefixed(name, error, { file: name });
  }
}

/** A path as a recipe may spell it, with forward slashes and no leading `./`. */
export function plainPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
}
