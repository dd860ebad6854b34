// A browser opens six connections to a host at most, so one tab listens to the server and tells the others.
import { apiUrl } from './server.js';

/** What has changed on disk. After a `gap` in the listening, anything may have. */
export type ServerEvent = 'recipe' | 'files' | 'gap';

const NAME = 'verdure-server-events';

export function onServerEvent(listener: (event: ServerEvent) => void): void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }: MessageEvent): void => listener(data);
  void navigator.locks.request(NAME, () => {
    const source = new EventSource(apiUrl('events'));
    let isBroken = false;
    source.onerror = (): void => {
      isBroken = true;
    };
    source.onmessage = ({ data }: MessageEvent): void => {
      const event: ServerEvent = isBroken ? 'gap' : data;
      isBroken = false;
      channel.postMessage(event);
      listener(event);
    };
    // The next tab takes over when this one closes.
    return new Promise(() => undefined);
  });
}
