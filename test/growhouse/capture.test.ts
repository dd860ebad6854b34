import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { captureScans } from '../../src/growhouse/capture.js';
import { wordsOf } from '../../src/growhouse/capture-program.js';
import { pngOf, scanOf } from '../culture/support.js';
import { findProgram, scratchFolder, verdure } from '../support/programs.js';
import { frame } from './support.js';

const root = scratchFolder();

function run(name: string, options) {
  const warnings: string[] = [];
  const usual = {
    interval: 10,
    duration: 1e6,
    timeout: 60_000,
    retryDelay: 1,
    dpi: 50,
    extra: [],
    report: () => undefined,
  };
  return {
    warnings,
    done: captureScans({ ...usual, folder: join(root, name), warn: (text) => warnings.push(text), ...options }),
  };
}

test('a command is split at spaces, but for those in quotes, and no shell sees it', () => {
  expect(wordsOf(String.raw`"C:\Program Files\scan.exe" -o={} --name='a "b"' $HOME;`)).toEqual([
    String.raw`C:\Program Files\scan.exe`,
    '-o={}',
    '--name=a "b"',
    '$HOME;',
  ]);
  expect(() => wordsOf('scan "a')).toThrow('not closed');
});

describe('another program', () => {
  for (const [name, bytes] of Object.entries({
    good: frame(1),
    cut: frame(1).subarray(0, 2000),
    small: pngOf(scanOf({ size: [40, 40] })),
  }))
    writeFileSync(join(root, name), bytes);
  writeFileSync(
    join(root, 'camera.cjs'),
    `const fs = require('fs');
    const [plan, out] = process.argv.slice(2);
    const [now, ...rest] = fs.readFileSync(plan, 'utf8').split(' ');
    fs.writeFileSync(plan, rest.join(' '));
    if (now === 'busy') { console.error('Device busy'); process.exit(3); }
    if (now !== 'nothing') fs.writeFileSync(out ?? 1, fs.readFileSync(__dirname + '/' + now));`,
  );
  const camera = (plan: string, target: string) => {
    writeFileSync(join(root, 'plan'), plan);
    return `"${process.execPath}" "${join(root, 'camera.cjs')}" "${join(root, 'plan')}" ${target}`;
  };

  test('is outlasted when it fails, and only sound scans are kept', async () => {
    const { done, warnings } = run('flaky', {
      command: camera('good busy cut small nothing busy good', '{}'),
      count: 2,
    });
    const { scans, missed } = await done;
    expect([missed, readdirSync(join(root, 'flaky'))]).toEqual([1, scans]);
    for (const name of scans) expect(readFileSync(join(root, 'flaky', name)).equals(frame(1))).toBe(true);
    expect(warnings).toEqual(
      ['Device busy', 'truncated', '40 x 40', 'no picture', 'Device busy'].map((cause) =>
        expect.stringContaining(cause),
      ),
    );
  });

  test('may write to standard output, and scans keep to the interval', async () => {
    const start = Date.now();
    expect((await run('piped', { command: camera('good good', ''), interval: 700, count: 2 }).done).scans.length).toBe(
      2,
    );
    expect(Date.now() - start).toBeGreaterThanOrEqual(690);
  });

  test.each(['png', 'tiff'])('gives scans of 16 bits that are kept as %s without loss', async (format) => {
    const samples = Uint16Array.from(scanOf().samples, (level, i) => 256 * level + (i % 251));
    const deep = sharp(pngOf({ columns: 240, rows: 240, samples })).toColourspace('rgb16');
    await (format === 'png' ? deep.tiff({ compression: 'none' }) : deep.png()).toFile(join(root, 'deep'));
    // 64.1 s is no whole number of milliseconds in floating point.
    const { scans } = await run(format, { command: camera('deep', '{}'), count: 1, format, timeout: 64.1 * 1000 }).done;
    const kept = sharp(readFileSync(join(root, format, scans[0])));
    expect((await kept.metadata()).format).toBe(format);
    const levels = await kept.toColourspace('rgb16').raw({ depth: 'ushort' }).toBuffer();
    expect(levels.equals(Buffer.from(samples.buffer))).toBe(true);
  });

  test('is stopped if it hangs, and refused if it is missing', async () => {
    await expect(
      run('hung', { command: `"${process.execPath}" -e "setInterval(Date, 999)"`, timeout: 20 }).done,
    ).rejects.toThrow('did not finish within');
    await expect(run('missing', { command: `"${join(root, 'absent')}" {}` }).done).rejects.toThrow(
      'could not be started',
    );
  });
});

describe.skipIf(!findProgram('scanimage'))("SANE's test device", () => {
  // With this list alone, SANE looks for no scanner on the network.
  mkdirSync(join(root, 'sane'));
  writeFileSync(join(root, 'sane/dll.conf'), 'test\n');
  vi.stubEnv('SANE_CONFIG_DIR', join(root, 'sane'));
  const AREA = ['-x', '50', '-y', '40'];
  // The test device now and then hangs as it closes, which a short timeout and the next try get over.
  const DEVICE = { device: 'test', timeout: 5000 };

  test('gives colour scans at the resolution asked for', async () => {
    const args = ['--test-picture=Color pattern', ...AREA].map((word) => `--arg=${word}`);
    const { stdout } = verdure(
      [
        'culture',
        'capture',
        'scans',
        '--device',
        'test',
        '--dpi',
        '100',
        '--interval',
        '0.1s',
        '--count',
        '2',
        '--timeout',
        '5s',
        '--retry',
        '0s',
        '--json',
        ...args,
      ],
      root,
    );
    const { scans } = JSON.parse(stdout);
    expect([scans.length, readdirSync(join(root, 'scans'))]).toEqual([2, scans]);
    expect(await sharp(readFileSync(join(root, 'scans', scans[1]))).metadata()).toMatchObject({
      format: 'jpeg',
      width: 196,
      height: 157,
      channels: 3,
    });
  });

  test('a black scan is kept, with a warning', async () => {
    const { done, warnings } = run('black', { ...DEVICE, extra: AREA, count: 1 });
    expect([(await done).scans.length, warnings.at(-1)]).toEqual([1, expect.stringContaining('all one shade')]);
  });

  test('a scanner that stays busy leaves no file, and its reason is given', async () => {
    const { done, warnings } = run('busy', {
      ...DEVICE,
      extra: [...AREA, '--read-return-value', 'SANE_STATUS_DEVICE_BUSY'],
      duration: 0,
    });
    await expect(done).rejects.toThrow('no scan succeeded');
    expect(warnings).toContainEqual(expect.stringMatching(/busy/i));
    expect([warnings.length, readdirSync(join(root, 'busy'))]).toEqual([4, []]);
  });
});
