import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { scratchFolder } from '../support/programs.js';
import { command, redisServer, startFarm, startRelay, until } from '../tiling/farm-support.js';
import { BARE, digestsOf, pluginOf, save } from './support.js';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const RECIPE = { ...BARE, base: { type: 'level' }, steps: [{ op: 'lift' }], output: { masks: ['grey'] } };
const MARK = 'a-word-that-only-the-code-has';

test.skipIf(!redisServer)(
  'a farm uses the workers that have the plug-in, names the others, and carries no code',
  async () => {
    const code = `// ${MARK}\n${pluginOf(20)}`;
    const farm = await startFarm(folder);
    let carried = '';
    const redis = await startRelay(farm.port, (text) => {
      carried += text;
      return false;
    });
    const worker = async (name: string, files: Record<string, string>) => {
      save(at(`${name}/empty`), '');
      const flags = Object.entries(files).flatMap(([file, text]) => ['--plugin', save(at(`${name}/${file}`), text)]);
      const run = command(['worker', '--redis', redis, '--threads', '1', ...flags], at(name));
      await until(() => expect(run.text).toContain('is working for the farm'));
      return run;
    };
    const warnings: string[] = [];
    const options = { plugins: [save(at('p.mjs'), code)], targets: ['note'], tile: 32, threads: 1, cache: false };
    const onFarm = (wait: number) =>
      build(RECIPE, { ...options, out: at('farm'), redis, wait, onWarning: (warning) => warnings.push(warning) });

    const [none, other] = await Promise.all([worker('none', {}), worker('other', { 'p.mjs': pluginOf(40) })]);
    const faults = [
      `${none.child.pid} lacks the plug-in p.mjs`,
      `${other.child.pid} has another version of the plug-in p.mjs`,
    ];
    const { message } = await onFarm(1).catch((error) => error);
    for (const part of [...faults, '--plugin p.mjs']) expect(message).toContain(part);

    // Another name, other line endings and a further plug-in make no difference.
    await worker('same', { 'copy.mjs': code.replaceAll('\n', '\r\n'), 'more.mjs': 'export default () => ({});' });
    warnings.length = 0;
    expect((await onFarm(120)).tiles).toEqual({ made: 8, kept: 0 });
    for (const fault of faults) expect(warnings.join('\n')).toContain(fault);
    await build(RECIPE, { ...options, out: at('local') });
    expect(digestsOf(at('farm'))).toEqual(digestsOf(at('local')));
    expect(none.text + other.text).not.toContain('failed');
    expect(carried).toContain('x1_y1 20');
    for (const form of [MARK, Buffer.from(code).toString('base64').slice(0, 40)]) expect(carried).not.toContain(form);
  },
);
