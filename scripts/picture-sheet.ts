import sharp from 'sharp';

/** Writes square pictures, `across` to a row, as docs/images/NAME.jpg. */
export async function writeSheet(
  name: string,
  pictures: readonly (string | Buffer)[],
  across: number,
  side: number,
): Promise<void> {
  const pitch = side + 4;
  const tiles = await Promise.all(
    pictures.map(async (picture, i) => ({
      input: await sharp(picture).resize(side, side).toBuffer(),
      left: (i % across) * pitch,
      top: Math.floor(i / across) * pitch,
    })),
  );
  const create = {
    width: across * pitch - 4,
    height: Math.ceil(pictures.length / across) * pitch - 4,
    channels: 3,
    background: 'white',
  } as const;
  await sharp({ create }).composite(tiles).jpeg({ quality: 82, mozjpeg: true }).toFile(`docs/images/${name}.jpg`);
}
