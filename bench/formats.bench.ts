import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { createGrid, type Grid } from '../src/core/grid.js';
import { random } from '../src/core/hash.js';
import { encodePng } from '../src/formats/png-writer.js';
import { encodeTiff } from '../src/formats/tiff-writer.js';
import { nodeCodecs } from '../src/node/codecs.js';
import { CLI } from './command.js';
import { type Benchmark, medianTimes } from './measure.js';

type Report = Parameters<Benchmark>[0];

const SIDE = 4097;
const PLACE = { west: 600_000, north: 5_200_000, cellSize: [10, 10], geoKeys: { 1024: 1, 3072: 32632 } } as const;
/** Each file, and how gdal_translate makes it. */
const FILES = {
  'plain.tif': '',
  'deflate-float.tif': '-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES -a_nodata -9999',
  'deflate-int16.tif': '-ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2 -a_nodata -32768',
  'lzw.tif': '-co COMPRESS=LZW',
  'zstd.tif': '-co COMPRESS=ZSTD -co PREDICTOR=3 -co TILED=YES',
  'lerc.tif': '-co COMPRESS=LERC -co MAX_Z_ERROR=0.01 -co TILED=YES',
  'N46E010.hgt':
    '-of SRTMHGT -ot Int16 -srcwin 0 0 3601 3601 -a_srs EPSG:4326 -a_ullr 9.99986111 47.00013889 11.00013889 45.99986111',
  'grey16.png': '-of PNG -ot UInt16 -scale -co ZLEVEL=3',
  'grey.jpg': '-of JPEG -ot Byte -scale -co QUALITY=95',
  'colour.jpg': '-of JPEG -ot Byte -b 1 -b 1 -b 1 -scale_1 -scale_2 0 3000 60 200 -scale_3 0 3000 255 0 -co QUALITY=95',
  'ground.r32': '-of ENVI',
  'ground.bt': '-of BT',
  'ground.ter': '-of Terragen -co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=3000',
  'ground.asc': '-of AAIGrid -srcwin 0 0 2049 2049 -co DECIMAL_PRECISION=2',
  'ground.xyz': '-of XYZ -srcwin 0 0 1025 1025',
};

/** Files of 257², whose time is mostly that of starting and of loading their libraries. */
const SMALL_FILES = {
  'small.tif': '-co COMPRESS=DEFLATE',
  'small-lerc.tif': '-co COMPRESS=LERC_ZSTD -a_srs EPSG:25832',
  'small.png': '-of PNG -ot UInt16 -scale',
  'small.jpg': '-of JPEG -ot Byte -scale',
};

/** Hills with a little roughness, which packs about as real ground does. */
function ground(): Grid {
  const grid = createGrid(SIDE, SIDE);
  for (let at = 0; at < grid.data.length; at++) {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    grid.data[at] =
      1500 + 900 * Math.sin(x / 310) * Math.cos(y / 270) + 120 * Math.sin((x + 2 * y) / 47) + random(1, at);
  }
  return grid;
}

function times([ours, theirs]: number[], peer: string): string {
  return `${ours.toFixed(0)} ms; ${peer} ${theirs.toFixed(0)} ms`;
}

async function writing(grid: Grid, report: Report): Promise<void> {
  const levels = Uint16Array.from(grid.data, (height) => height * 20);
  const picture = (): Promise<Buffer> =>
    sharp(levels, { raw: { width: SIDE, height: SIDE, channels: 1 } })
      .toColourspace('grey16')
      .png()
      .toBuffer();
  const png = await medianTimes([() => encodePng(levels, { ...grid, channels: 1, depth: 16 }, nodeCodecs), picture], 3);
  report({
    name: `write a ${SIDE}² 16-bit PNG, against sharp`,
    value: png[0] / png[1],
    unit: 'x',
    detail: times(png, 'sharp'),
  });
}

async function reading(folder: string, run: (program: string, args: string) => string, report: Report): Promise<void> {
  for (const [name, flags] of Object.entries(FILES)) run('gdal_translate', `-q ${flags} source.tif ${name}`);
  writeFileSync(join(folder, 'N46E010.hgt.gz'), gzipSync(readFileSync(join(folder, 'N46E010.hgt')), { level: 1 }));
  for (const [name, flags] of Object.entries(SMALL_FILES)) {
    run('gdal_translate', `-q -srcwin 0 0 257 257 ${flags} source.tif ${name}`);
    const [time] = await medianTimes([() => run(process.execPath, `CLI inspect ${name} --json`)], 3);
    report({ name: `read ${name}`, value: time / 1000, unit: 's', atMost: 0.5 });
  }
  // Whole commands on both sides, start-up included. GDAL decodes into memory; inspect also goes over every sample.
  for (const name of [...Object.keys(FILES), 'N46E010.hgt.gz']) {
    const ours = (): string => run(process.execPath, `CLI inspect ${name} --json`);
    const both = await medianTimes(
      [
        ours,
        () => run('gdal_translate', `-q -of MEM -ot Float32 ${name.endsWith('.gz') ? '/vsigzip/' : ''}${name} none`),
      ],
      3,
    );
    report({
      name: `read ${name}, against gdal_translate`,
      value: both[0] / both[1],
      unit: 'x',
      atMost: 4,
      detail: times(both, 'GDAL'),
    });
  }
  const convert = (): string => run(process.execPath, 'CLI convert deflate-int16.tif out.r32');
  const both = await medianTimes(
    [convert, () => run('gdal_translate', '-q -of ENVI -ot Float32 deflate-int16.tif peer.r32')],
    3,
  );
  report({
    name: 'convert deflate-int16.tif to RAW, with repair',
    value: both[0] / both[1],
    unit: 'x',
    detail: times(both, 'GDAL'),
  });
}

function cropping(
  layout: string,
  flags: string,
  folder: string,
  run: (program: string, args: string) => string,
  report: Report,
): void {
  run('gdal_translate', `-q -ot Int16 -outsize 20000 20000 ${flags} source.tif vast.tif`);
  writeFileSync(join(folder, 'peak.cjs'), "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
  const start = performance.now();
  const printed = run(
    process.execPath,
    '--require ./peak.cjs CLI convert vast.tif crop.tif --crop 615000,5175000,623390,5183390',
  );
  const detail = `${(performance.now() - start).toFixed(0)} ms for ${/\d+ x \d+/.exec(printed)?.[0]} samples`;
  report({
    name: `crop a 20,000² GeoTIFF ${layout}: peak memory`,
    value: Number(printed.trim().split('\n').at(-1)) / 1024,
    unit: 'MB',
    atMost: 500,
    detail,
  });
}

function refusing(folder: string, report: Report): void {
  const row = `${'1234.56 '.repeat(8000)}\n`;
  writeFileSync(
    join(folder, 'cut.asc'),
    `ncols 8000\nnrows 8000\nxllcorner 0\nyllcorner 0\ncellsize 1\n${row.repeat(7000)}`,
  );
  const cutShort = (name: string): Buffer => readFileSync(join(folder, name)).subarray(0, -100_000);
  const spoilt = (name: string): Buffer => {
    const bytes = readFileSync(join(folder, name));
    return bytes.fill(0xff, bytes.length >> 1, (bytes.length >> 1) + 100_000);
  };
  const binary = ['deflate-float.tif', 'grey16.png', 'colour.jpg'];
  for (const name of binary) {
    writeFileSync(join(folder, `cut-${name}`), cutShort(name));
    writeFileSync(join(folder, `spoilt-${name}`), spoilt(name));
  }
  for (const name of ['cut.asc', ...binary.flatMap((name) => [`cut-${name}`, `spoilt-${name}`])]) {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'inspect', name], { cwd: folder });
    const value = status === 2 && stderr.includes(name) ? (performance.now() - start) / 1000 : Number.NaN;
    report({ name: `refuse ${name}${name === 'cut.asc' ? ', of 448 MB' : ''}`, value, unit: 's', atMost: 1 });
  }
}

export const run: Benchmark = async (report, skip) => {
  const grid = ground();
  await writing(grid, report);
  if (spawnSync('gdal_translate', ['--version']).error) return skip('gdal_translate is not installed');
  const folder = mkdtempSync(join(tmpdir(), 'verdure-formats-'));
  const runHere = (program: string, args: string): string => {
    const words = args.split(/ +/).map((word) => (word === 'CLI' ? CLI : word));
    return execFileSync(program, words, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
  };
  try {
    writeFileSync(
      join(folder, 'source.tif'),
      encodeTiff(grid, { ...grid, ...PLACE, rowsPerStrip: 64, compression: 'none' }, nodeCodecs),
    );
    await reading(folder, runHere, report);
    cropping('in tiles', '-co TILED=YES -co COMPRESS=DEFLATE -co ZLEVEL=1 -co PREDICTOR=2', folder, runHere, report);
    cropping('in one strip', '-co BLOCKYSIZE=20000', folder, runHere, report);
    refusing(folder, report);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};
