import { FLORAL_BLADE, GROUND_LEAVES, MARKINGS, STEM_LEAVES } from './blade.js';
import { amount, colour, count, degrees, fraction, LIFE, part, pose, SEASON, size, timing, varied } from './gene.js';

const stem = part({
  count: count(1, 8, 1, 'Stems in the clump'),
  ...timing(0, 0.8),
  length: size(amount('m', 0.05, 2, 0.4, 'Length'), 0.04, 0.15),
  radius: size(amount('m', 0.0005, 0.02, 0.0025, 'Radius at the ground'), 0.25, 0.1),
  taper: fraction(0.35, 'Share of the radius that is lost by the top'),
  heading: degrees(-180, 180, 0, 'Which way the first stem leans; 0 is towards +Z'),
  lean: varied(degrees(0, 30, 2, 'Lean of the first stem'), 0.8),
  splay: varied(degrees(0, 60, 18, 'Lean of the outermost stem'), 0.2),
  spread: amount('m', 0, 0.2, 0.015, 'Radius of the clump at the ground'),
  curl: size(degrees(-40, 90, 4, 'Outward bend along the whole length'), 1, 0.4),
  curlTip: size(degrees(-40, 160, 0, 'Outward bend near the top'), 0.3, 0.15),
  rise: fraction(0.3, 'How strongly it turns back to the light'),
  wander: fraction(0.2, 'Crookedness'),
  unevenness: amount('', 0, 0.7, 0.3, 'How much shorter the outer stems are'),
  colour: size(colour(0x5c8a36, 'Colour')),
  footColour: size(colour(0x55702f, 'Colour at the ground')),
});

const inflorescence = part({
  count: count(1, 80, 1, 'Flowers on the whole plant; every stem has at least one'),
  ...timing(0.3, 0.85),
  span: amount('', 0, 0.7, 0, 'Share of the stem that bears flowers: 0 makes an umbel, more a spike or raceme'),
  stalk: size(amount('m', 0, 0.15, 0.015, "Length of each flower's stalk: 0 makes a spike"), 0.2, 0.1),
  stalkRadius: amount('', 0.1, 1, 0.45, "Thickness of a cluster's stalks, as a share of the stem's"),
  stalkTaper: fraction(0.3, 'How much shorter the top stalks are'),
  angle: size(degrees(0, 170, 60, 'Angle between the lowest stalk and the stem'), 0.4),
  topAngle: size(degrees(0, 120, 0, 'Angle between the highest stalk and the stem'), 0.4),
  nod: size(degrees(-60, 170, 15, 'How far each flower bends over'), 0.3, 0.15),
  droop: size(amount('', -2, 3, 0, 'Pull of the stalks towards the ground')),
  sunward: size(amount('', 0, 4, 0, 'How far the flowers turn to face one way, towards +Z')),
  whorl: count(1, 8, 1, 'Flowers that share one node'),
  divergence: degrees(0, 180, 137.5, 'Phyllotaxis: turn from one node to the next'),
  oneSided: fraction(0, 'How far the flowers gather on one side'),
  topSize: amount('', 0.2, 1.2, 1, 'Size of the top flower, as a share of the lowest'),
  buds: amount('', 0, 0.6, 0, 'How far the top flowers lag behind, which leaves them in bud'),
  jitter: fraction(0.25, 'Disorder in pose'),
});

const corona = part({
  ...timing(0.45, 1),
  delay: FLORAL_BLADE.delay,
  length: size(amount('m', 0, 0.06, 0, 'Length of the bell or trumpet of fused petals; 0 for none'), 0.3, 0.05),
  throat: size(amount('', 0.02, 0.6, 0.15, 'Radius at the base, as a share of the length')),
  belly: pose(amount('', 0.05, 0.8, 0.3, 'Radius half way, as a share of the length'), 0.2),
  mouth: pose(amount('', 0.05, 1.2, 0.35, 'Radius at the mouth, as a share of the length'), 0.02),
  flare: pose(amount('', 0, 0.6, 0.1, 'How far the rim turns outwards'), 0),
  curl: pose(degrees(-60, 60, 0, 'Bend along its length')),
  frill: pose(amount('', 0, 0.3, 0, 'Depth of pleats at the rim')),
  lobes: count(0, 12, 5, 'Lobes around the rim'),
  lobeDepth: amount('', 0, 0.6, 0.15, 'How deeply the rim is cut'),
  colour: MARKINGS.colour,
  patternColour: MARKINGS.patternColour,
  pattern: MARKINGS.pattern,
  patternSize: MARKINGS.patternSize,
  patternSoftness: MARKINGS.patternSoftness,
  patternRepeat: MARKINGS.patternRepeat,
});

const head = part({
  ...timing(0.35, 0.95),
  radius: size(amount('m', 0.001, 0.1, 0.004, 'Radius of the disc'), 0.25, 0.05),
  height: size(amount('', 0, 3, 0.4, 'Height of the dome, as a share of the radius; 0 for no disc')),
  depth: size(amount('', 0.1, 3, 0.7, 'Length of the green cup beneath, as a share of the radius')),
  globe: fraction(0, '0 makes a dome, 1 a whole ball'),
  square: fraction(0, 'Squareness of the shoulders'),
  dimple: fraction(0, 'Depth of a hollow in the middle'),
  florets: count(0, 900, 120, 'Florets on the disc'),
  divergence: degrees(130, 145, 137.508, 'Phyllotaxis: turn from one floret to the next'),
  relief: fraction(0.45, 'Depth of the shadow between florets'),
  lace: fraction(0, 'Open space between florets'),
  eye: fraction(0.45, 'Reach of the centre colour'),
  colour: size(colour(0xe8b81c, 'Colour of the outer florets')),
  eyeColour: size(colour(0xc9a818, 'Colour of the centre')),
});

const stamens = part({
  count: count(0, 40, 0, 'How many there are'),
  ...timing(0.75, 1),
  length: size(amount('m', 0.002, 0.07, 0.012, 'Length of the filament'), 0.3, 0.05),
  radius: size(amount('m', 0.0001, 0.002, 0.0004, 'Radius of the filament')),
  angle: size(degrees(0, 100, 25, 'Angle from the axis'), 0.2),
  curl: size(degrees(-90, 90, 0, 'Outward bend')),
  scatter: fraction(0.2, '0 sets them in a ring, 1 fills the disc'),
  antherLength: size(amount('m', 0, 0.02, 0.003, 'Length of the anther')),
  antherRadius: size(amount('m', 0.0002, 0.003, 0.0008, 'Radius of the anther')),
  antherTilt: size(degrees(0, 100, 15, 'Tilt of the anther on its filament'), 0),
  colour: size(colour(0xe6e8b8, 'Colour of the filament')),
  antherColour: size(colour(0xe8b020, 'Colour of the anther')),
});

const pistil = part({
  ...timing(0.7, 1),
  length: size(amount('m', 0, 0.08, 0, 'Length; 0 for none'), 0.3, 0.05),
  radius: size(amount('m', 0.0002, 0.006, 0.001, 'Radius of the style')),
  ovary: size(amount('', 1, 5, 1.8, "Swelling of the base, as a multiple of the style's radius")),
  curl: size(degrees(-60, 60, 0, 'Bend along its length')),
  stigmas: count(0, 8, 3, 'Arms of the stigma'),
  stigmaLength: size(amount('m', 0.0005, 0.02, 0.003, 'Length of each arm')),
  stigmaAngle: size(degrees(0, 120, 65, 'Spread of the arms'), 0.2),
  colour: size(colour(0xb4cc72, 'Colour of the style')),
  stigmaColour: size(colour(0xdcd880, 'Colour of the stigma')),
});

const sepals = part({
  ...FLORAL_BLADE,
  ...timing(0.35, 0.92),
  length: { ...FLORAL_BLADE.length, value: 0.012, startShare: 0.6 },
  width: { ...FLORAL_BLADE.width, value: 0.4, startShare: 1.5 },
  angle: { ...FLORAL_BLADE.angle, value: 90, start: 48 },
  curl: { ...FLORAL_BLADE.curl, start: -70 },
  widest: { ...FLORAL_BLADE.widest, value: 0.3 },
  base: { ...FLORAL_BLADE.base, value: 0.7 },
  tip: { ...FLORAL_BLADE.tip, value: 0.2 },
  inset: { ...FLORAL_BLADE.inset, value: 0 },
});

const petals = part({ ...FLORAL_BLADE, colour: { ...MARKINGS.colour, value: 0xf4f2ea } });
const innerPetals = part({ ...petals, angle: { ...petals.angle, start: 25 }, inset: { ...petals.inset, value: 0.3 } });

export const FLOWER = {
  life: LIFE,
  season: SEASON,
  stem,
  leaves: STEM_LEAVES,
  rosette: GROUND_LEAVES,
  inflorescence,
  sepals,
  petals,
  innerPetals,
  corona,
  head,
  stamens,
  pistil,
};
