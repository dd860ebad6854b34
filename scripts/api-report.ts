// Writes the public surface to api/. With --check it writes nothing, and fails if a report there is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { openApiDocument } from '../src/growhouse/openapi.js';
import { commandsReport } from './api-commands.js';
import { libraryReport } from './api-library.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const NOTE = 'Written by `npm run api`. A release may add to this, and must keep all that is here working.';

function routesReport(): string {
  const withoutProse = (key: string, value: unknown): unknown =>
    typeof value === 'string' && ['description', 'summary', '$schema'].includes(key) ? undefined : value;
  return stringify(JSON.parse(JSON.stringify(openApiDocument(0), withoutProse)));
}

/** The lines that only one of the two texts has. */
function changes(before: string, after: string): string[] {
  const onlyIn = (text: string, other: string, sign: string): string[] => {
    const others = new Set(other.split('\n'));
    return text.split('\n').flatMap((line) => (others.has(line) ? [] : [`${sign} ${line}`]));
  };
  return [...onlyIn(before, after, '-'), ...onlyIn(after, before, '+')];
}

const reports = {
  'api/library.md': `# The library\n\n${NOTE}\n\n${libraryReport()}`,
  'api/commands.md': `# The commands\n\n${NOTE}\n\n${await commandsReport()}`,
  'api/grow-house.yaml': `# The grow house's routes. ${NOTE}\n${routesReport()}`,
};

for (const [path, text] of Object.entries(reports)) {
  const kept = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';
  if (kept === text) continue;
  if (process.argv.includes('--check')) {
    console.error(
      [`${path} is out of date. If the change is meant, run: npm run api`, ...changes(kept, text)].join('\n'),
    );
    process.exitCode = 1;
  } else {
    mkdirSync('api', { recursive: true });
    writeFileSync(path, text);
  }
}
