import type { Census } from './growth-report.js';

const LINE_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const [WIDTH, PANEL, LEFT, RIGHT] = [720, 220, 64, 96];

/** Round values from zero to at least `greatest`. */
function ticksTo(greatest: number): number[] {
  const step =
    [1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6]
      .flatMap((power) => [1, 2, 5].map((digit) => digit * power))
      .find((size) => 6 * size >= greatest) ?? greatest;
  return Array.from({ length: Math.ceil(greatest / step - 1e-9) + 1 }, (_, index) => +(index * step).toPrecision(6));
}

function label(x: number, y: number, text: string | number, anchor: string, more: string = ''): string {
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" text-anchor="${anchor}"${more}>${text}</text>`;
}

function panel(censuses: readonly Census[], top: number, title: string, measure: (census: Census) => number): string[] {
  const timeOf = ({ hours, frame }: Census): number => hours ?? frame;
  const greatest = (of: (census: Census) => number): number =>
    censuses.reduce((most, census) => Math.max(most, of(census)), 0) || 1;
  const [times, values] = [ticksTo(greatest(timeOf)), ticksTo(greatest(measure))];
  const xOf = (time: number): number => LEFT + (time / times[times.length - 1]) * (WIDTH - LEFT - RIGHT);
  const yOf = (value: number): number => top + PANEL * (1 - value / values[values.length - 1]);
  const dishes = [...new Set(censuses.map(({ dish }) => dish))];
  return [
    label(LEFT, top - 12, title, 'start', ' font-weight="bold"'),
    ...values.map(
      (value) =>
        `<path d="M${LEFT} ${yOf(value).toFixed(1)}H${WIDTH - RIGHT}" stroke="#ddd"/>${label(LEFT - 8, yOf(value) + 4, value, 'end')}`,
    ),
    ...times.map((time) => label(xOf(time), top + PANEL + 18, time, 'middle')),
    label(WIDTH - RIGHT + 24, top + PANEL + 18, censuses[0]?.hours === undefined ? 'frame' : 'hours', 'start'),
    ...dishes.map((dish, index) => {
      const points = censuses
        .filter((census) => census.dish === dish)
        .map((census) => `${xOf(timeOf(census)).toFixed(1)},${yOf(measure(census)).toFixed(1)}`);
      const colour = LINE_COLOURS[index % LINE_COLOURS.length];
      const style = `fill="none" stroke="${colour}" stroke-width="${points.length > 1 ? 2 : 8}" stroke-linecap="round"`;
      const dashes = index >= LINE_COLOURS.length && points.length > 1 ? ' stroke-dasharray="5 5"' : '';
      const key = label(WIDTH - RIGHT + 24, top + 10 + 16 * index, `dish ${dish + 1}`, 'start', ` fill="${colour}"`);
      // Beyond the plain and the dashed lines, a key could not tell them apart.
      return `<polyline points="${points[0]} ${points.join(' ')}" ${style}${dashes}/>${dishes.length <= 2 * LINE_COLOURS.length ? key : ''}`;
    }),
  ];
}

/** An SVG picture of the count and the cover over time. */
export function growthChart(censuses: readonly Census[], simulated: boolean): string {
  const [height, note] = [2 * PANEL + 150, simulated ? ' (simulated)' : ''];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="#222">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...panel(censuses, 40, `Colonies${note}`, ({ colonies }) => colonies),
    ...panel(censuses, PANEL + 110, `Share of the dish that is overgrown, %${note}`, ({ cover }) => 100 * cover),
    '</svg>\n',
  ].join('\n');
}
