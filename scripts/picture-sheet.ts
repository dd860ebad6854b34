import sharp from 'sharp';

/** Writes pictures, `across` to a row, as docs/images/NAME.jpg. */
export async function writeSheet(
  name: string,
  pictures: readonly (string | Buffer)[],
  across: number,
  width: number,
  height: number = width,
): Promise<void> {
  const [pitch, rowPitch] = [width + 4, height + 4];
  const tiles = await Promise.all(
    pictures.map(async (picture, i) => ({
      input: await sharp(picture).resize(width, height).toBuffer(),
      left: (i % across) * pitch,
      top: Math.floor(i / across) * rowPitch,
    })),
  );
  const create = {
    width: across * pitch - 4,
    height: Math.ceil(pictures.length / across) * rowPitch - 4,
    channels: 3,
    background: 'white',
  } as const;
  await sharp({ create }).composite(tiles).jpeg({ quality: 82, mozjpeg: true }).toFile(`docs/images/${name}.jpg`);
}
