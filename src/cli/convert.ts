import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { warningsJson } from '../core/warnings.js';
import { addReadFlags, addScaleFlags, groundOptionsOf, lengthsText, numberList, numberText } from './ground-flags.js';
import { forceOption, jsonOption, printJson, warn } from './terminal.js';

interface Flags {
  readonly out?: string;
  readonly outRange?: [number, number];
  readonly rgb?: boolean;
  readonly keepVoids?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = `
The output's name gives its format: .tif, .exr, .r32 and .asc hold metres; .png, .r16, .raw and .bin hold 16-bit levels.

Examples:
  verdure convert N45E006.hgt alps.tif
  verdure convert tiles/ mont-blanc.png --crop 6.7,45.75,7.05,45.95
  verdure convert heightmap.png ground.exr --size 8000 --height-range 0,1200`;

export function addConvertCommand(program: Command): void {
  const command = program
    .command('convert')
    .description('join, crop and repair elevation files, in any format')
    .usage('[options] <in...> <out>')
    .argument('<files...>', 'what to read (files, a folder or a zip), then the file to write');
  addScaleFlags(addReadFlags(command))
    .option('-o, --out <file>', 'the file to write, if it is not named last')
    .option('--keep-voids', 'write voids as nodata')
    .option('--out-range <low,high>', 'the heights of 0 and 65535 in a 16-bit output', numberList(2))
    .option('--rgb', "give an EXR three equal channels, as Godot's Terrain3D wants")
    .addOption(forceOption())
    .addOption(jsonOption())
    .addHelpText('after', EXAMPLES)
    .action(async (named: string[], { out, outRange, rgb, keepVoids, force, json, ...flags }: Flags) => {
      const files = out === undefined ? named : [...named, out];
      if (files.length < 2)
        throw new InputError('name the file to read and then the file to write, as in: verdure convert in.hgt out.tif');
      const { convertGround } = await import('../tasks/convert.js');
      const result = await convertGround(await groundOptionsOf(files.slice(0, -1), flags), files[files.length - 1], {
        range: outRange,
        rgb,
        keepVoids,
        force,
      });
      for (const { message } of result.warnings) warn(message);
      if (json) return printJson({ ...result, ...warningsJson(result.warnings) });
      const ground = result.size ? `, ${lengthsText(result.size)}` : '';
      console.log(`Wrote ${result.files.join(', ')}`);
      console.log(
        `${result.width} x ${result.height} samples${ground}, heights ${result.heightRange.map(numberText).join(' to ')} m`,
      );
    });
}
