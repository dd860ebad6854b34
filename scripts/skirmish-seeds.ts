// Builds seeds of `skirmish` and checks the exported files. Run with:
// npm run build && npx tsx scripts/skirmish-seeds.ts [FIRST LAST]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judgeSkirmish } from '../test/support/skirmish.js';

// The compiled library is quicker than its source under tsx.
const library = new URL('../dist/entries/node.js', import.meta.url).href;
const { build }: typeof import('../src/entries/node.js') = await import(library);
const [first = 1, last = 50] = process.argv.slice(2).map(Number);
const out = mkdtempSync(join(tmpdir(), 'verdure-skirmish-'));
let failures = 0;
for (let seed = first; seed <= last; seed++) {
  const warnings: string[] = [];
  const onWarning = (message: string): void => void warnings.push(message);
  const verdict = await build('skirmish', {
    out,
    set: [`seed=${seed}`, 'scatter.enabled=false'],
    threads: 1,
    cache: false,
    onWarning,
  })
    .then(() => judgeSkirmish(out))
    .catch((error: Error) => console.log(`seed ${seed}: ${error.message}`));
  const holds =
    verdict?.joined &&
    verdict.spread < 0.01 &&
    verdict.grade <= 1 &&
    Object.keys(verdict.water).length === 0 &&
    warnings.length === 0;
  if (!holds) failures++;
  if (verdict) console.log(`seed ${seed}: ${holds ? 'holds' : 'FAILS'} ${JSON.stringify({ ...verdict, warnings })}`);
}
rmSync(out, { recursive: true });
console.log(`${last - first + 1 - failures} of ${last - first + 1} seeds hold.`);
process.exitCode = Math.sign(failures);
