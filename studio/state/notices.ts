import { type Signal, signal } from '@preact/signals';
import { messageOf } from 'verdure/internal';

export interface NoticeAction {
  readonly label: string;
  run(): unknown;
}

export interface Notice {
  readonly kind: 'done' | 'warning' | 'error';
  readonly text: string;
  readonly action?: NoticeAction;
}

const SECONDS_SHOWN = { done: 4, warning: 12, error: 20 };
const MOST_SHOWN = 3;
const LONGEST = 600;

export const notices: Signal<readonly Notice[]> = signal([]);

/** For a message that no longer holds. */
export function withdraw(message: string): void {
  notices.value = notices.peek().filter(({ text }) => text !== message);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function notify(kind: Notice['kind'], message: string, action?: NoticeAction): void {
  const notice = { kind, text: message.length > LONGEST ? `${message.slice(0, LONGEST)}…` : message, action };
  notices.value = [...notices.peek().filter(({ text }) => text !== notice.text), notice].slice(-MOST_SHOWN);
  setTimeout(() => dismiss(notice), 1000 * SECONDS_SHOWN[kind]);
}

/** Work that was overtaken by newer work has not failed. */
export function isStale(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

export function report(error: unknown): void {
  if (!isStale(error)) notify('error', messageOf(error));
}

/** Runs what a user asked for, and shows any failure. Says whether it worked. */
export async function attempt(work: () => unknown): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}
