// Writes the @example of each public function and class into scripts/generated, where the type checker finds it.
// It fails for one that has no example.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const OUT = 'scripts/generated/examples';
const entries = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => (path === '.' ? 'index' : path.slice(2)));
const fileOf = (entry: string): string => `src/entries/${entry}.ts`;

const program = ts.createProgram(entries.map(fileOf), { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const checker = program.getTypeChecker();

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });
for (const entry of entries) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(fileOf(entry)) as ts.SourceFile) as ts.Symbol;
  for (const exported of checker.getExportsOfModule(module)) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (!(symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Class))) continue;
    const example = symbol.getJsDocTags().find(({ name }) => name === 'example');
    const [, code] = /```ts\n(.*)```/s.exec(ts.displayPartsToString(example?.text)) ?? [];
    if (code?.includes(exported.name)) writeFileSync(`${OUT}/${entry}-${exported.name}.ts`, code);
    else {
      console.error(`${fileOf(entry)}: the doc comment of ${exported.name} needs an @example that uses it.`);
      process.exitCode = 1;
    }
  }
}
