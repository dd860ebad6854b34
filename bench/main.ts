// `npm run bench` runs every NAME.bench.ts here; `npm run bench -- NAME...` runs those named.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Benchmark, Figure } from './measure.js';

function print({ name, value, unit, atLeast, atMost, detail }: Figure): void {
  const met = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const target = atLeast !== undefined ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : '';
  const verdict = target ? `${target}: ${met ? 'met' : 'MISSED'}` : '';
  console.log(`  ${name.padEnd(58)} ${`${value.toFixed(2)} ${unit}`.padEnd(12)} ${verdict.padEnd(22)} ${detail ?? ''}`);
}

// Node reads these certificates at every start, which would distort the short commands.
delete process.env.NODE_EXTRA_CA_CERTS;

const files = readdirSync(new URL('.', import.meta.url)).filter((file) => file.endsWith('.bench.ts'));
const known = files.map((file) => file.replace('.bench.ts', ''));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of wanted) {
  if (!known.includes(name)) throw new Error(`No benchmark "${name}"; there are: ${known.join(', ')}`);
  console.log(name);
  const { run }: { run: Benchmark } = await import(`./${name}.bench.js`);
  await run(print, (reason) => console.log(`  skipped: ${reason}`));
}
