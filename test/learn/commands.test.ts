import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadGround } from '../../src/formats/ground.js';
import { encodeTiff } from '../../src/formats/tiff-writer.js';
import { CLI, ROOT, scratchFolder, verdure } from '../support/programs.js';
import { host, ridges } from './support.js';

const folder = scratchFolder();
const learn = (...args) => verdure(['learn', ...args], folder);
const read = (name) => readFileSync(join(folder, name));
const SMALL = ['ridges.tif', '--width', '8', '--threads', '1'];
const TRAIN = ['train', ...SMALL, '--batch', '2'];

function writeGround(name, grid) {
  const layout = {
    columns: grid.columns,
    rows: grid.rows,
    rowsPerStrip: 64,
    compression: 'none',
    west: 0,
    north: 0,
    cellSize: [90, 90],
  };
  writeFileSync(join(folder, name), encodeTiff(grid, layout, host.codecs));
}

function json({ status, stdout, stderr }) {
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function expectRefusal({ status, stderr }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(status).toBe(2);
}

writeGround('ridges.tif', ridges().grid);

describe('verdure learn', { timeout: 120_000 }, () => {
  it('trains, stops at a checkpoint when interrupted, and resumes to the very same model', async () => {
    const child = spawn(
      process.execPath,
      [CLI, 'learn', ...TRAIN, '--out', 'a.model', '--credit', 'Us', '--checkpoint-every', '2', '--json'],
      { cwd: folder },
    );
    let output = '';
    child.stdout.on('data', (text) => {
      output += text;
    });
    await expect.poll(() => existsSync(join(folder, 'a.model')), { timeout: 60_000, interval: 20 }).toBe(true);
    child.kill('SIGINT');
    await once(child, 'close');
    const { steps, finished } = JSON.parse(output);
    expect(finished).toBe(false);
    expectRefusal(learn(...TRAIN, '--out', 'a.model'), /holds an earlier run/);
    expectRefusal(learn(...TRAIN, '--out', 'a.model', '--resume', '--rate', '0.1'), /trained with rate 0.0002/);

    const end = ['--steps', String(steps + 3), '--json'];
    expect(json(learn(...TRAIN, '--out', 'a.model', '--resume', ...end))).toMatchObject({
      steps: steps + 3,
      finished: true,
    });
    json(learn(...TRAIN, '--out', 'b.model', '--credit', 'Us', ...end));
    expect(read('a.model').equals(read('b.model'))).toBe(true);
    expect(readdirSync(join(folder, 'a.model.run'))).toEqual(
      expect.arrayContaining(['checkpoint', 'losses.svg', 'samples-000002.png']),
    );
    expect(String(read('a.model.run/losses.csv'))).toMatch(
      /^step,generator,discriminator,validation\n2,[\d.]+,[\d.]+,[\d.]+\n/,
    );
  });

  it('reports a diverging loss and keeps the last good checkpoint', () => {
    const result = learn(...TRAIN, '--out', 'wild.model', '--rate', '10000', '--checkpoint-every', '1');
    expectRefusal(result, /loss diverged at step 2 .* checkpoint and model of step 1 are kept/);
    expect(json(learn('sample', '--model', 'wild.model', '--out', 'wild.tif', '--json')).resolution).toBe(64);
  });

  it('leaves nothing when it fails before its first checkpoint', () => {
    expectRefusal(learn(...TRAIN, '--out', 'never/a.model', '--rate', '10000'), /loss diverged/);
    // Windows alone has the one, and macOS the other.
    const device = process.platform === 'darwin' ? 'dml' : 'coreml';
    expectRefusal(learn(...TRAIN, '--out', 'never/a.model', '--device', device), /cannot use the device/);
    expect(readdirSync(folder).filter((name) => /^(never|\.verdure-(?!written))/.test(name))).toEqual([]);
  });

  it('refuses to resume on the same heights at another spacing', () => {
    writeFileSync(join(folder, 'bare_200x640.r32'), ridges().grid.data);
    const train = ['train', 'bare_200x640.r32', ...TRAIN.slice(2), '--out', 'bare.model'];
    json(learn(...train, '--input-cell', '90', '--steps', '1', '--json'));
    expectRefusal(learn(...train, '--input-cell', '100', '--steps', '2', '--resume'), /another spacing/);
  });

  it('samples a GeoTIFF in metres', async () => {
    const result = json(
      learn('sample', '--landform', 'hills', '--resolution', '65', '--out', 'h.tif', '--preview', 'h.png', '--json'),
    );
    const { grid, size } = await loadGround({ path: join(folder, 'h.tif') }, host);
    expect([grid.columns, ...size, Math.max(...grid.data)]).toEqual([65, 3840, 3840, result.max]);
    expect(read('h.png').readUInt32BE(16)).toBe(65);
  });

  it("replaces its own samples, and another's file only by force", () => {
    writeGround('mine.tif', ridges(1, 20, 20).grid);
    const sample = ['sample', '--model', 'alps-dcgan', '--size', '6.3km', '--out', 'mine.tif', '--json'];
    expectRefusal(learn(...sample), /exists already.*--force/);
    for (const more of [['--force'], []]) expect(json(learn(...sample, ...more)).cellSize).toBe(100);
  });

  it('evaluates against noise and real ground', () => {
    const { pairs, sets, nearest } = json(learn('evaluate', 'ridges.tif', '--maps', '12', '--json'));
    expect(pairs).toBe(66);
    expect(Object.keys(sets)).toEqual(['model', 'perlin', 'real']);
    expect(nearest.copies.median * 5).toBeLessThan(nearest.model.median);
    expect(learn('evaluate', '--maps', '8').stdout).toMatch(/in the paper +6022 +2829/);
  });

  it('sweeps batch sizes and rates, and goes on past a run that diverges', () => {
    const { runs } = json(
      learn(
        'sweep',
        ...SMALL,
        '--batches',
        '2 4',
        '--rates',
        '10000,0.0002',
        '--images',
        '8',
        '--out',
        'sweep',
        '--json',
      ),
    );
    expect(runs.map(({ batch, steps, diverged }) => [batch, steps, diverged])).toEqual([
      [2, 4, true],
      [2, 4, false],
      [4, 2, true],
      [4, 2, false],
    ]);
    expect(String(read('sweep/sweep.csv')).split('\n')).toHaveLength(6);
  });

  it('names the cause of bad input', () => {
    writeGround('sea.tif', { columns: 200, rows: 200, data: new Float32Array(40_000) });
    expectRefusal(learn('train', 'sea.tif', '--out', 'sea.model'), /Too little usable ground/);
    expectRefusal(learn('sample', '--model', 'ridges.tif', '--out', 'x.tif'), /not a Verdure model/);
    expectRefusal(learn('evaluate', '--maps', '5', '--pairs', '11'), /only 10 distinct pairs/);
    expectRefusal(learn(...TRAIN, '--out', 'ridges.tif'), /exists already/);
    expectRefusal(learn(...TRAIN, '--out', 'ridges.tif/a.model'), /a part of the path is a file/);
    expectRefusal(learn(...TRAIN, '--out', 'models/'), /as in models\/mine.model/);
    expectRefusal(learn(...TRAIN, '--out', 'landforms'), /ships with Verdure/);
  });

  it('samples without ONNX Runtime, and says how to get it for training', () => {
    const bare = join(folder, 'bare');
    mkdirSync(join(bare, 'node_modules'), { recursive: true });
    for (const name of ['bin', 'dist', 'assets', 'package.json'])
      cpSync(join(ROOT, name), join(bare, name), { recursive: true });
    for (const name of readdirSync(join(ROOT, 'node_modules')).filter((name) => !/^(onnx|\.)/.test(name)))
      symlinkSync(join(ROOT, 'node_modules', name), join(bare, 'node_modules', name), 'junction');
    const run = (...args) =>
      spawnSync(process.execPath, [join(bare, 'bin/verdure.cjs'), 'learn', ...args], {
        cwd: folder,
        encoding: 'utf8',
      });
    expectRefusal(
      run(...TRAIN, '--out', 'c.model'),
      /ONNX Runtime, which is not installed. Run: npm install .*onnxruntime-node/,
    );
    expect(json(run('sample', '--resolution', '33', '--out', 'c.tif', '--json')).resolution).toBe(33);
  });
});
