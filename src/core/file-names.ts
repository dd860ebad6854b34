const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** Users' names as distinct file names without an extension, of lower-case letters, digits, `-` and `_` only. */
export function fileNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const plain = name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .replace(/[^a-z0-9_]+/g, '-')
      .slice(0, 60)
      .replace(/^-|-$/g, '');
    const stem = plain === '' || RESERVED_ON_WINDOWS.test(plain) ? `${plain}_` : plain;
    let free = stem;
    for (let copy = 2; taken.has(free); copy++) free = `${stem}_${copy}`;
    taken.add(free);
    return free;
  });
}
