// The forms in which a plot is served. Two are stored; the rest are made from those.
import sharp from 'sharp';
import { BARE, classify, DEFAULT_CLASSES, markersOf } from '../culture/classes.js';
import type { Colouring, PlotFrame } from '../culture/colouring.js';
import { colouredGround, heightsOfPng } from '../culture/plot-frame.js';
import { bytesOf, utf8 } from '../formats/bytes.js';
import { decodePng } from '../formats/png.js';
import { encodePng } from '../formats/png-writer.js';
import { nodeCodecs } from '../node/codecs.js';
import type { PlotPart } from './house.js';

type Read = (part: PlotPart) => Promise<Uint8Array>;

interface PlotFile {
  readonly type: string;
  readonly description: string;
  make(read: Read): Promise<Uint8Array>;
}

async function frameOf(read: Read): Promise<PlotFrame> {
  return {
    heights: heightsOfPng(await read('height.png'), nodeCodecs),
    colours: await sharp(await read('raw.jpg'))
      .raw()
      .toBuffer(),
  };
}

function picture(colouring: Colouring, description: string): PlotFile {
  const make = async (read: Read): Promise<Uint8Array> => {
    const { heights, colours } = colouredGround(await frameOf(read), colouring);
    return encodePng(colours, { ...heights, channels: 3, depth: 8 }, nodeCodecs);
  };
  return { type: 'image/png', description, make };
}

export const PLOT_FILES: Readonly<Record<string, PlotFile>> = {
  'raw.jpg': { type: 'image/jpeg', description: 'The plot as it was scanned.', make: (read) => read('raw.jpg') },
  'height.png': {
    type: 'image/png',
    description: 'Heights in 16-bit grey, on one scale for all frames.',
    make: (read) => read('height.png'),
  },
  'height.r16': {
    type: 'application/octet-stream',
    description: 'The same as little-endian 16-bit numbers, row by row from the top.',
    make: async (read) => bytesOf(decodePng(await read('height.png'), nodeCodecs).samples),
  },
  'bands.png': picture('bands', 'Colours by height, with water, and snow by slope.'),
  'classes.png': picture('classes', 'Each colour class in the paint that classes.json gives it.'),
  'classes.json': {
    type: 'application/json',
    description: 'The colour classes with their soil and vegetation, and the markers of this frame.',
    async make(read: Read): Promise<Uint8Array> {
      const frame = await frameOf(read);
      const markers = markersOf(classify(frame, DEFAULT_CLASSES), frame.heights, DEFAULT_CLASSES);
      return utf8(JSON.stringify({ classes: [BARE, ...DEFAULT_CLASSES], markers }));
    },
  },
};
