import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Extractor, ExtractorConfig, type ExtractorMessage } from '@microsoft/api-extractor';
import ts from 'typescript';

const WORK = resolve('out', 'api');
/** Types made from a zod schema show only its name here. Their keys are in docs/reference.md and api/grow-house.yaml. */
const SCHEMA = /schema(_\d+)?$/i;
/** A list that a union is made from, such as SEASONS. It is reported, though not exported. */
const CONSTANT = /^[A-Z_]+$/;

/** The file in src/entries of each path that the package exports, by a name for it. */
function entryPoints(): [name: string, file: string][] {
  const paths = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).exports);
  return paths
    .filter((path) => !path.endsWith('.json'))
    .map((path) => (path === '.' ? ['verdure', 'index'] : [`verdure_${path.slice(2)}`, path.slice(2)]));
}

/** Writes only the declarations that the entry points reach, a small part of the whole, and gives their text. */
function writeDeclarations(files: readonly string[]): string {
  const { config } = ts.readConfigFile('tsconfig.build.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve('.'));
  const reached = new Set(files.map((file) => resolve(`src/entries/${file}.ts`)));
  const program = ts.createProgram([...reached], { ...options, outDir: WORK, noCheck: true, types: [] });
  let written = '';
  for (const path of reached) {
    program.emit(program.getSourceFile(path), (name, text) => {
      ts.sys.writeFile(name, text);
      written += text;
      for (const [, next] of text.matchAll(/['"](\.[^'"]+)\.js['"]/g))
        reached.add(resolve(dirname(path), `${next}.ts`));
    });
  }
  return written;
}

/**
 * Every export's declaration, without comments. It throws for an export with no doc comment, and for a type that a
 * public signature needs and no entry point exports.
 */
export function libraryReport(): string {
  const entries = entryPoints();
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
  const declarations = writeDeclarations(entries.map(([, file]) => file));
  // One file that holds each entry point as a namespace takes one analysis, and lists a shared type once.
  const whole = join(WORK, 'package.d.ts');
  writeFileSync(
    whole,
    entries.map(([name, file]) => `import * as ${name} from './entries/${file}.js';\nexport { ${name} };\n`).join(''),
  );
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: whole,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { target: 'es2023', module: 'nodenext', strict: true, skipLibCheck: true, types: [] },
          files: [whole],
        },
      },
      apiReport: { enabled: true, reportFileName: 'library', reportFolder: WORK, reportTempFolder: WORK },
    },
  });
  const [faults, constants]: string[][] = [[], []];
  const note = (message: ExtractorMessage): void => {
    message.handled = true;
    const { messageId, text } = message;
    const missing = messageId === 'ae-forgotten-export' ? /"(\w+)"/.exec(text)?.[1] : undefined;
    if (missing && CONSTANT.test(missing)) constants.push(missing);
    else if (missing ? !SCHEMA.test(missing) : /^TS\d|^ae-incompatible/.test(messageId))
      faults.push(message.formatMessageWithLocation(WORK));
  };
  Extractor.invoke(config, { localBuild: true, messageCallback: note });
  const report = readFileSync(join(WORK, 'library.api.md'), 'utf8');
  for (const [, line] of report.matchAll(/^\/\/ @public \(undocumented\)\n(.*)/gm))
    faults.push(`No doc comment: ${line}`);
  rmSync(WORK, { recursive: true });
  if (faults.length > 0) throw new Error(faults.join('\n'));
  const lists = constants.sort().map((name) => new RegExp(`declare const ${name}\\b.*\\n`).exec(declarations)?.[0]);
  const exported = report.slice(report.indexOf('import '), report.lastIndexOf('```')).replace(/^ *\/\/.*\n/gm, '');
  return `\`\`\`ts\n${exported.trim()}\n\n${lists.join('')}\`\`\`\n`;
}
