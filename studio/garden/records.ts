// Things in the browser's storage, each under a key of its own. Tabs that change different things then never meet,
// and a record that cannot be read is simply left where it is.
import { batch, type Signal, signal } from '@preact/signals';
import { messageOf } from 'verdure/internal';
import { readStored, removeStored, storedUnder, writeStored } from '../state/storing/storage.js';

export interface RecordKind<Value> {
  /** A record's key is this, a dot and its id. */
  readonly name: string;
  /** Throws if the text is damaged, or from a newer release. */
  read(text: string): Value;
  /** Hears of each record that this tab did not write; with undefined, that it has gone. It may `put` a merged one. */
  adopt(id: string, value: Value | undefined): void;
}

const RETRY_MS = 2000;

/** The time in base 36, and then chance. */
export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
}

/** When an id was made, in milliseconds. It is 0 for one that begins with "0-". */
export function timeOfId(id: string): number {
  return Number.parseInt(id, 36);
}

export class Records<Value> {
  /** Whether the storage holds all that this tab has. */
  readonly isSaved: Signal<boolean> = signal(true);
  /** Why a record cannot be read, by its key. */
  readonly faults: Signal<ReadonlyMap<string, string>> = signal(new Map());
  /** What the storage held at the last look. */
  private readonly seen: Map<string, string> = new Map();
  private readonly unsaved: Map<string, string> = new Map();
  /** The user's own changes among those, which leaving the page would lose. */
  private readonly atRisk: Set<string> = new Set();
  private whenSaved: (() => boolean)[] = [];
  private retry?: ReturnType<typeof setTimeout>;

  constructor(private readonly kind: RecordKind<Value>) {
    addEventListener('storage', () => this.sync());
    addEventListener('pageshow', () => this.sync());
    addEventListener('beforeunload', (event) => {
      this.sync();
      if (this.atRisk.size > 0) event.preventDefault();
    });
  }

  /** Takes in what other tabs have stored, and stores what is waiting for room. */
  sync(): void {
    batch(() => {
      for (const id of new Set([...this.seen.keys(), ...storedUnder(this.keyOf(''))])) this.look(id);
      for (const [id, text] of this.unsaved) this.write(id, text);
      this.settle();
    });
  }

  /** Null removes it. Call `sync` before making the change, so that it is made to the latest record. */
  put(id: string, text: string | null): void {
    if (this.faults.peek().has(this.keyOf(id))) return;
    if (text === null) {
      removeStored(this.keyOf(id));
      for (const held of [this.seen, this.unsaved, this.atRisk]) held.delete(id);
    } else {
      this.unsaved.set(id, text);
      this.atRisk.add(id);
      this.write(id, text);
    }
    this.settle();
  }

  /** Adds those of the records that are not there yet. Once all are stored, `done` runs until it gives true. */
  addMissing(texts: ReadonlyMap<string, string>, done: () => boolean): void {
    for (const [id, text] of texts) {
      if (this.seen.has(id)) continue;
      this.kind.adopt(id, this.kind.read(text));
      this.unsaved.set(id, text);
    }
    this.whenSaved.push(done);
    this.sync();
  }

  /** Takes over a list that was kept under one key. The key goes only when every part of it is stored anew. */
  migrate(key: string, split: (text: string) => ReadonlyMap<string, string>): void {
    const text = readStored(key);
    if (text === null) return;
    try {
      this.addMissing(split(text), () => {
        if (readStored(key) === text) removeStored(key);
        return true;
      });
    } catch (error) {
      this.noteFault(key, messageOf(error));
    }
  }

  private keyOf(id: string): string {
    return `${this.kind.name}.${id}`;
  }

  private look(id: string): void {
    const text = readStored(this.keyOf(id)) ?? undefined;
    if (text === this.seen.get(id)) return;
    if (text === undefined) this.seen.delete(id);
    else this.seen.set(id, text);
    let value: Value | undefined;
    try {
      value = text === undefined ? undefined : this.kind.read(text);
      this.noteFault(this.keyOf(id), undefined);
      // A change that waits for room outlives another tab's removal of the record.
      if (text === undefined && this.atRisk.has(id)) return;
    } catch (error) {
      this.noteFault(this.keyOf(id), messageOf(error));
    }
    for (const held of [this.unsaved, this.atRisk]) held.delete(id);
    this.kind.adopt(id, value);
  }

  private write(id: string, text: string): void {
    if (!writeStored(this.keyOf(id), text)) return;
    this.seen.set(id, text);
    for (const held of [this.unsaved, this.atRisk]) held.delete(id);
  }

  private settle(): void {
    this.isSaved.value = this.unsaved.size === 0;
    if (this.unsaved.size === 0) this.whenSaved = this.whenSaved.filter((done) => !done());
    clearTimeout(this.retry);
    // No event tells a tab that room has been made by its own hand, or on the disk.
    if (this.unsaved.size + this.whenSaved.length > 0) this.retry = setTimeout(() => this.sync(), RETRY_MS);
  }

  private noteFault(key: string, fault: string | undefined): void {
    const others = [...this.faults.peek()].filter(([other]) => other !== key);
    if (fault !== this.faults.peek().get(key)) this.faults.value = new Map(fault ? [...others, [key, fault]] : others);
  }
}
