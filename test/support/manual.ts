import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const pageText = (page: string) => readFileSync(join(ROOT, page), 'utf8');

/** The text under a second-level heading. */
export function sectionOf(page: string, heading: string) {
  const section = pageText(page)
    .split(/^## /m)
    .find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`${page} has no section "${heading}"`);
  return section;
}

/** Fenced blocks. One whose first line is a comment with only a file's name is that file. */
export function blocksIn(text: string) {
  return [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, whole]) => {
    const [line = '', file] = /^(?:#|\/\/|<!--) ([\w./-]+\.\w+)(?: -->)?\n/.exec(whole) ?? [];
    return { language, file, code: whole.slice(line.length) };
  });
}

/** The words of each line of a shell block, without comments, quotes or a closing "&". */
export function commandsIn(code: string) {
  const wordsOf = (line: string) => line.replace(/(\s+#.*|\s&)$/, '').match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return code
    .split('\n')
    .map((line) => wordsOf(line).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')))
    .filter((words) => words.length > 0);
}
