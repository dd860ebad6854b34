// Runs each command line of a JSON list in this one process, since loading the engine costs more than a tiny job does.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';

const { main, commands, resultFile } = JSON.parse(readFileSync(0, 'utf8'));
const results = [];
for (const [index, args] of commands.entries()) {
  const said = { stdout: '', stderr: '' };
  for (const name of Object.keys(said))
    process[name].write = (text) => {
      said[name] += text;
      return true;
    };
  const start = process.cpuUsage();
  process.argv = [process.execPath, 'verdure', ...args];
  await import(`${main}?${index}`);
  await once(process, 'beforeExit');
  const { user, system } = process.cpuUsage(start);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  results.push({ ...said, status: process.exitCode ?? 0, seconds: (user + system) / 1e6, megabytes });
  process.exitCode = 0;
  for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal);
}
writeFileSync(resultFile, JSON.stringify(results));
