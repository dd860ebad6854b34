// One model of the air gives the sun's colour, the sky's, the light in the shade and the haze: sunlight that molecules
// (Rayleigh) and dust (Mie) scatter once, less what ozone takes, plus an even glow that stands for later scatterings.
// The coefficients are those of Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique" (2020).

type Rgb = [number, number, number];

/** In kilometres. */
const [EARTH, TOP, EYE] = [6360, 6420, 0.3];
/** At sea level, for each kilometre; and the rise in kilometres over which each thins by e. */
const RAYLEIGH = { scattering: [5.802e-3, 13.558e-3, 33.1e-3], height: 8 };
const MIE = { scattering: 0.012, extinction: 0.0133, height: 1.2, forward: 0.72 };
const OZONE = { absorption: [0.65e-3, 1.881e-3, 0.085e-3], middle: 25, halfDepth: 15 };
/** The sun's light above the air, in the view's units, balanced so that it is white at noon. */
const SUN: Rgb = [2.4, 2.55, 2.75];
/** The light that has been scattered before, as a share of the sun's high in the air. */
const GLOW = 0.075;
/** The sky is drawn this much brighter than it is, as a photograph's is lifted. */
const LIFT = 1.25;
/** The share of the sunlight on the cloud layer that comes down from it. */
const CLOUDLIGHT = 0.1;
/** The sine of the sun's elevation above which that glow grows no more. */
const HIGH_SUN = 0.5;
const [VIEW_STEPS, SUN_STEPS] = [14, 8];

/** The sky's map runs from the sun's bearing to its opposite, and from the horizon to the zenith by the square of the row. */
export const SKY_COLUMNS = 24;
export const SKY_ROWS = 24;

/** The length of a ray from a radius to the top of the air. `rise` is the sine of its elevation. */
function toTop(radius: number, rise: number): number {
  return Math.sqrt(radius * radius * (rise * rise - 1) + TOP * TOP) - radius * rise;
}

function extinction(altitude: number, band: number): number {
  const ozone = Math.max(0, 1 - Math.abs(altitude - OZONE.middle) / OZONE.halfDepth);
  return (
    RAYLEIGH.scattering[band] * Math.exp(-altitude / RAYLEIGH.height) +
    MIE.extinction * Math.exp(-altitude / MIE.height) +
    OZONE.absorption[band] * ozone
  );
}

/** Calls `visit` for steps along a ray, which are shortest where the air is thickest. */
function march(radius: number, rise: number, steps: number, visit: (radius: number, length: number) => void): void {
  const whole = toTop(radius, rise);
  for (let step = 0; step < steps; step++) {
    const [from, to] = [whole * (step / steps) ** 2, whole * ((step + 1) / steps) ** 2];
    const far = (from + to) / 2;
    visit(Math.max(EARTH, Math.sqrt(radius * radius + far * far + 2 * radius * far * rise)), to - from);
  }
}

function sunlightAt(radius: number, rise: number): Rgb {
  const depth: Rgb = [0, 0, 0];
  march(radius, rise, SUN_STEPS, (at, length) => {
    for (let band = 0; band < 3; band++) depth[band] += length * extinction(at - EARTH, band);
  });
  return depth.map((thickness, band) => SUN[band] * Math.exp(-thickness)) as Rgb;
}

/** The light of a time of day, in linear RGB. */
export interface Daytime {
  /** On a surface that faces the sun, and on level ground in the shade. */
  readonly sun: Rgb;
  readonly shade: Rgb;
  /** The sun's light on the clouds. */
  readonly cloud: Rgb;
  /** RGBA, row by row from the horizon. */
  readonly sky: Float32Array;
}

/** `elevation` is the sun's, in radians. As an eye does, the result makes up for some of the dimness of a low sun. */
export function daytime(elevation: number): Daytime {
  const [sunRise, sunRun] = [Math.sin(elevation), Math.cos(elevation)];
  const high = sunlightAt(EARTH + 2 * RAYLEIGH.height, sunRise);
  const glow = high.map((light) => GLOW * light * (0.22 + 0.78 * Math.sqrt(Math.min(HIGH_SUN, sunRise))));
  const sky = new Float32Array(4 * SKY_COLUMNS * SKY_ROWS);
  const shade: Rgb = [0, 0, 0];
  let weights = 0;
  for (let row = 0; row < SKY_ROWS; row++) {
    const rise = (row / (SKY_ROWS - 1)) ** 2;
    // The sun stands at about one height over all the air that is near enough to matter, so a row shares these sums.
    const [molecules, dust, again, clear] = [0, 0, 0, 1].map((start): Rgb => [start, start, start]);
    march(EARTH + EYE, rise, VIEW_STEPS, (radius, length) => {
      const sun = sunlightAt(radius, sunRise);
      for (let band = 0; band < 3; band++) {
        const loss = extinction(radius - EARTH, band);
        const seen = (clear[band] * (1 - Math.exp(-loss * length))) / loss;
        const rayleigh = seen * RAYLEIGH.scattering[band] * Math.exp((EARTH - radius) / RAYLEIGH.height);
        const mie = seen * MIE.scattering * Math.exp((EARTH - radius) / MIE.height);
        molecules[band] += rayleigh * sun[band];
        dust[band] += mie * sun[band];
        again[band] += (rayleigh + 0.3 * mie) * glow[band];
        clear[band] *= Math.exp(-loss * length);
      }
    });
    for (let column = 0; column < SKY_COLUMNS; column++) {
      const cosine =
        rise * sunRise + Math.sqrt(1 - rise * rise) * sunRun * Math.cos((Math.PI * column) / (SKY_COLUMNS - 1));
      const rayleigh = (3 / 16) * (1 + cosine * cosine);
      const mie = (1 - MIE.forward ** 2) / (4 * (1 + MIE.forward ** 2 - 2 * MIE.forward * cosine) ** 1.5);
      weights += rise * row;
      for (let band = 0; band < 3; band++) {
        const light = LIFT * (rayleigh * molecules[band] + 0.4 * mie * dust[band] + Math.PI * again[band]);
        sky[4 * (row * SKY_COLUMNS + column) + band] = light;
        shade[band] += light * rise * row;
      }
    }
  }
  const [sun, cloud] = [EYE, 3].map((altitude) => sunlightAt(EARTH + altitude, sunRise));
  const ambient = shade.map(
    (sum, band) => sum / weights + CLOUDLIGHT * cloud[band] * (0.5 + Math.sqrt(sunRise)),
  ) as Rgb;
  const exposure = Math.max(1, (1.5 / (sun[1] * sunRise + ambient[1])) ** 0.32);
  const exposed = (light: Rgb): Rgb => light.map((part) => part * exposure) as Rgb;
  return { sun: exposed(sun), shade: exposed(ambient), cloud: exposed(cloud), sky: sky.map((part) => part * exposure) };
}
