#!/usr/bin/env node
// Start-up is most of a small job, so the help and `inspect` have bundles that hold nothing else.
const [first = '--help', ...rest] = process.argv.slice(2);
const isAboutProgram = first.startsWith('-') && rest.length === 0;
require(`../dist/bundles/${isAboutProgram ? 'help' : first === 'inspect' ? 'inspect' : 'commands'}.cjs`);
