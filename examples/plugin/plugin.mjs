// A plug-in that adds a source, a step, a mask and a target. Try it with:
//   verdure build world.yaml --plugin plugin.mjs --target xyz --out out
// It imports nothing: Verdure calls its function with the schemas and helpers that it needs.

/** @type {import('verdure').PluginFunction} */
export default ({ z, quantity, wholeNumber, point, resolution, samples, noise, maths }) => ({
  sources: [
    {
      id: 'atoll',
      description: 'A ragged ring of land round a lagoon.',
      parameters: z.strictObject({
        radius: quantity('m', 10, 1e5, 'From the middle of the map to the crest of the ring.').default(1200),
        width: quantity('m', 10, 1e5, 'From the crest to the sea floor.').default(600),
        height: quantity('m', 0, 2000, 'Of the crest.').default(120),
        depth: quantity('m', 0, 2000, 'Of the sea floor.').default(40),
      }),
      open: ({ radius, width, height, depth }, { seed, size }) => ({
        // A place must get the same height in every window, so this reads only x, y and noise.
        sample(window) {
          const ragged = noise(window, { seed, wavelength: radius, octaves: 5 });
          return samples(window, (x, y, i) => {
            const away = maths.hypot(x - size[0] / 2, y - size[1] / 2) - radius + 0.5 * width * ragged[i];
            return maths.lerp(height, -depth, maths.smoothstep(0, width, Math.abs(away)));
          });
        },
      }),
    },
  ],

  steps: [
    {
      id: 'mound',
      description: 'Raises a round hill.',
      parameters: z.strictObject({
        at: point.describe('Its middle. Default: the middle of the map.').optional(),
        radius: quantity('m', 1, 1e5, 'Of its foot.').default(300),
        height: quantity('m', -2000, 2000, 'Above the ground under it.').default(80),
      }),
      // Each new height needs only the old height at the same place.
      reach: () => 'point',
      run({ at, radius, height: rise }, { height }, { window, size }) {
        const [east, north] = at ?? [size[0] / 2, size[1] / 2];
        const data = samples(window, (x, y, i) => {
          const away = maths.hypot(x - east, y - north);
          return height.data[i] + rise * (1 - maths.smoothstep(0, radius, away));
        });
        return { height: { data } };
      },
    },
  ],

  masks: [
    {
      id: 'tideline',
      description: 'White at the level of the sea, and black further above or below it.',
      parameters: z.strictObject({ range: quantity('m', 0.1, 100, 'How far from the level it fades out.').default(5) }),
      draw: ({ range }, { heights, seaLevel }) => heights.map((height) => 1 - Math.abs(height - seaLevel) / range),
    },
  ],

  targets: [
    {
      id: 'xyz',
      title: 'Point cloud',
      description: 'The ground as lines of x, y and z.',
      parameters: z.strictObject({ resolution, decimals: wholeNumber(0, 6, 'Digits after the point.').default(2) }),
      // Runs for each tile, on any thread or on a farm.
      tile({ decimals }, { x, y, spacing, columns, rows, heights }) {
        const lines = Array.from(heights, (height, i) => {
          const place = [x + (i % columns) * spacing, y + (rows - 1 - Math.floor(i / columns)) * spacing, height];
          return `${place.map((metres) => metres.toFixed(decimals)).join(' ')}\n`;
        });
        return { 'ground.xyz': lines.join('') };
      },
      // Runs once, after the tiles.
      async write(_, { tiles, writeFile }) {
        const files = tiles.map(({ name }) => `- ${name}/ground.xyz\n`).join('');
        await writeFile('README.md', `# Point cloud\n\nMetres east, north and up, in these files:\n\n${files}`);
      },
    },
  ],
});
