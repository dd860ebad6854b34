import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openFiles } from '../state/files/dropped-files.js';
import { RECIPE_NAME } from '../state/files/named-paths.js';
import { attempt } from '../state/notices.js';
import { useEvent } from '../ui/use-event.js';
import { view } from './views.js';

export function openInView(files: readonly File[]): Promise<boolean> {
  return attempt(() => files.length > 0 && (view.peek()?.module.openDropped ?? openFiles)(files));
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, found] = [folder.createReader(), [] as FileSystemEntry[]];
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) found.push(...batch);
  return found.filter(({ name }) => !name.startsWith('.'));
}

/** A folder with a download's recipe in it is read at every depth, and its files are named by their paths within it. */
async function filesIn(folder: FileSystemDirectoryEntry, path: string = ''): Promise<File[]> {
  const [entries, found] = [await entriesOf(folder), [] as File[]];
  const goesDeeper = path !== '' || entries.some(({ name }) => name === RECIPE_NAME);
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push(path ? new File([file], path + file.name) : file);
    } else if (goesDeeper) found.push(...(await filesIn(entry as FileSystemDirectoryEntry, `${path}${entry.name}/`)));
  }
  return found;
}

/** The files of a dropped folder, or the dropped file itself. */
async function filesOf(entry: FileSystemEntry | null, file: File | null): Promise<File[]> {
  return entry?.isDirectory ? filesIn(entry as FileSystemDirectoryEntry) : file ? [file] : [];
}

export function DropZone(): VNode | null {
  const [isOver, setOver] = useState(false);
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') ?? false;
  useEvent('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setOver(true);
  });
  useEvent('dragleave', ({ relatedTarget }) => relatedTarget || setOver(false));
  useEvent('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setOver(false);
    const found = [...(event.dataTransfer?.items ?? [])].map((item) =>
      filesOf(item.webkitGetAsEntry(), item.getAsFile()),
    );
    void attempt(async () => openInView((await Promise.all(found)).flat()));
  });
  if (!isOver) return null;
  return (
    <div class="drop-zone">
      <FileUp size={40} />
      <p>{view.value?.module.dropHint?.() ?? 'Drop a heightmap, an elevation file or a recipe'}</p>
    </div>
  );
}
