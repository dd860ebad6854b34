// Calls to the server of `verdure studio`, from the page and from workers.
import { InputError } from 'verdure';
import { MissingFileError } from 'verdure/internal';

/** Of an error that says nothing about the recipe. Only its name survives the way back from a worker. */
const OUTAGE = 'ServerOutage';

export function isOutage(error: unknown): boolean {
  return error instanceof Error && error.name === OUTAGE;
}

export function apiUrl(route: string, query: Record<string, string | number> = {}): URL {
  const url = new URL(`api/${route}`, import.meta.url);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url;
}

export async function request(url: URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw Object.assign(new Error('The studio’s server does not answer. Start `verdure studio` again.'), {
      name: OUTAGE,
    });
  });
  if (!response.ok) throw new InputError((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response;
}

export async function ask<Answer>(url: URL, init?: RequestInit): Promise<Answer> {
  const answer = await (await request(url, init)).json();
  if (answer.refused) throw new (answer.isMissing ? MissingFileError : InputError)(answer.refused);
  return answer;
}
