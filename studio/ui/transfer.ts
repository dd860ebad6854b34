// Files in and out of the page.

/** Resolves with no files if the user cancels. */
export function pickFiles(
  options: Partial<Pick<HTMLInputElement, 'accept' | 'webkitdirectory'>> = {},
): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true }, options);
  return new Promise((resolve) => {
    input.onchange = (): void => resolve([...(input.files ?? [])]);
    input.oncancel = (): void => resolve([]);
    input.click();
  });
}

export function download(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
