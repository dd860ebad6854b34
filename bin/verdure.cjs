#!/usr/bin/env node
// A reader that leaves early, as `head` does, must not end a build halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

// Start-up is most of a small job, so the help and `inspect` have bundles that hold nothing else.
const [first = '--help', ...rest] = process.argv.slice(2);
const isAboutProgram = first.startsWith('-') && rest.length === 0;
require(`../dist/bundles/${isAboutProgram ? 'help' : first === 'inspect' ? 'inspect' : 'commands'}.cjs`);
