/** A file being written. Writes must not overlap in time. */
export interface OutputFile {
  /** Appends, unless `position` is given. */
  write(bytes: Uint8Array, position?: number): Promise<void>;
  close(): Promise<void>;
}

/** Where a build's files go. Names use forward slashes. */
export interface Output {
  create(name: string): Promise<OutputFile>;
}

export async function writeOutput(output: Output, name: string, content: string | Uint8Array): Promise<void> {
  const file = await output.create(name);
  await file.write(typeof content === 'string' ? new TextEncoder().encode(content) : content);
  await file.close();
}
