import { joinBytes } from '../../core/portable-codecs.js';
import { PREVIEW_SIZE } from '../../culture/preview.js';
import { bytesOf } from '../../formats/bytes.js';

const [FRAME_MILLISECONDS, LAST_MILLISECONDS] = [120, 1500];

/** An animated GIF of a plot as it grows. */
export async function previewGif(frames: readonly Uint8ClampedArray[]): Promise<Uint8Array> {
  const { default: sharp } = await import('sharp');
  const { width, height } = PREVIEW_SIZE;
  const raw = { width, height: height * frames.length, pageHeight: height, channels: 4 } as const;
  const delay = frames.map((_, index) => (index === frames.length - 1 ? LAST_MILLISECONDS : FRAME_MILLISECONDS));
  return sharp(joinBytes(frames.map(bytesOf)), { raw })
    .removeAlpha()
    .gif({ delay, effort: 1, dither: 0, keepDuplicateFrames: true })
    .toBuffer();
}
