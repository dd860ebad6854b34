/** A file of this package. The source, its compiled twin and the command's bundles all lie two folders deep. */
export function packageUrl(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
