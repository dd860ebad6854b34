import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../state/notices.js';
import { openFiles } from '../state/open-files.js';
import { useEvent } from '../ui/use-event.js';
import { view } from './views.js';

export function openInView(files: readonly File[]): Promise<boolean> {
  return attempt(() => files.length > 0 && (view.peek()?.module.openDropped ?? openFiles)(files));
}

/** The files of a dropped folder, or the dropped file itself. */
async function filesOf(entry: FileSystemEntry | null, file: File | null): Promise<File[]> {
  if (!entry?.isDirectory) return file ? [file] : [];
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[]];
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const inner of batch.filter(({ isFile, name }) => isFile && !name.startsWith('.')))
      found.push(await new Promise((resolve, reject) => (inner as FileSystemFileEntry).file(resolve, reject)));
  }
  return found;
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
      <p>{view.value?.module.dropHint ?? 'Drop a heightmap, an elevation file or a recipe'}</p>
    </div>
  );
}
