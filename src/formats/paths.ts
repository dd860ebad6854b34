export function baseNameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** In lower case, with its dot; empty if there is none. */
export function extensionOf(path: string): string {
  return /\.[^./\\]+$/.exec(baseNameOf(path))?.[0].toLowerCase() ?? '';
}

/** The path of a companion file: `.prj` replaces the extension, and `+.hdr` follows it. */
export function besidePath(path: string, ending: string): string {
  return ending.startsWith('+')
    ? path + ending.slice(1)
    : path.slice(0, path.length - extensionOf(path).length) + ending;
}
