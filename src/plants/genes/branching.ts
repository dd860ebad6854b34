import { BLADE, GROUND_LEAVES, MARKINGS, OUTLINE, STEM_LEAVES } from './blade.js';
import { amount, colour, count, degrees, fraction, LIFE, part, SEASON, size, timing, varied } from './gene.js';

const WOOD = part({
  taper: fraction(0.88, 'Share of the radius that is lost by the tip'),
  bulge: fraction(0, 'Swelling of the middle, as in a cactus pad'),
  curl: degrees(-120, 90, 0, 'Outward bend along the whole length'),
  curlTip: degrees(-120, 90, 0, 'Outward bend near the tip'),
  rise: amount('', -3, 3, 0.3, 'Turn towards the sky, or towards the ground if negative'),
  wander: fraction(0.3, 'Crookedness'),
  tint: colour(0xffffff, "Colour that multiplies the bark's"),
});

const trunk = part({
  count: count(0, 24, 1, 'Trunks, stems or culms'),
  ...timing(0, 1),
  length: size(amount('m', 0.2, 40, 12, 'Length'), 0.02, 0.15),
  radius: size(amount('m', 0.002, 1.2, 0.3, 'Radius above the root flare'), 0.01, 0.12),
  flare: amount('', 0, 2, 0.5, 'Widening at the ground'),
  buttress: fraction(0.2, 'Depth of the hollows between the roots'),
  lean: varied(degrees(0, 30, 2, 'Lean of the first trunk'), 0.7),
  splay: varied(degrees(0, 75, 25, 'Lean of the outermost trunk'), 0.15),
  spread: amount('m', 0, 1, 0.1, 'Radius of the clump at the ground'),
  unevenness: amount('', 0, 0.7, 0.25, 'How much shorter the outer trunks are'),
  ...WOOD,
});

const boughs = part({
  count: count(0, 160, 0, 'How many there are on the whole plant'),
  ...timing(0, 0.5),
  length: size(amount('', 0.05, 2, 0.5, 'Length, as a share of what bears it'), 0.5, 0.1),
  thickness: amount('', 0.1, 1, 0.55, 'Radius, as a share of what bears it'),
  from: varied(fraction(0.25, 'Where along its parent the first stands'), 0.15),
  to: fraction(0.98, 'Where along its parent the last stands'),
  angle: varied(degrees(10, 120, 70, 'Angle of the first from its parent'), 0.06),
  lastAngle: degrees(5, 100, 25, 'Angle of the last from its parent'),
  widest: fraction(0.25, 'Where the longest stands, between the first and the last'),
  firstLength: fraction(0.8, 'Length of the first, as a share of the longest'),
  lastLength: fraction(0.45, 'Length of the last, as a share of the longest'),
  dome: fraction(0.7, '0 shortens them in a straight line, as in a cone; 1 along a dome'),
  whorl: count(1, 8, 1, 'How many share one node'),
  divergence: degrees(0, 180, 137.5, 'Phyllotaxis: turn from one node to the next'),
  plane: fraction(0, 'How far they keep to the two sides of their parent'),
  level: amount('', 0, 5, 0, 'Turn towards the horizontal'),
  jitter: fraction(0.4, 'Disorder in angle and length'),
  ...WOOD,
});

const branches = part({
  ...boughs,
  count: { ...boughs.count, usual: [0, 600] },
  ...timing(0, 0.45),
  length: { ...boughs.length, usual: [0.05, 1], value: 0.45, startShare: 1 },
  angle: { ...boughs.angle, value: 55 },
  lastAngle: { ...boughs.lastAngle, value: 35 },
});

const twigs = part({ ...branches, count: { ...boughs.count, usual: [0, 900] }, ...timing(0, 0.55) });

const foliage = part({
  count: count(0, 4000, 0, 'Sprays of leaves on the whole plant, each drawn as a card'),
  ...timing(0, 0.7),
  length: size(amount('m', 0.1, 3, 1.2, 'Length of a spray'), 0.2),
  width: amount('', 0.15, 1.3, 0.9, 'Width of a spray, as a share of its length'),
  from: fraction(0.3, 'Where along each shoot the sprays start; 1 leaves only the tip'),
  angle: degrees(0, 90, 45, 'Angle from the shoot'),
  plane: fraction(0.3, 'How far they keep to the two sides of the shoot'),
  droop: amount('', -1, 4, 0.1, 'Pull towards the ground'),
  facing: fraction(0.4, '0 turns their faces outwards, 1 to the sky'),
  jitter: fraction(0.5, 'Disorder in pose'),
  fold: degrees(-50, 50, -20, 'Rise of each half from the midrib'),
  shade: fraction(0.6, 'Darkening inside the crown'),
  mottle: fraction(0.35, 'Difference in tone between sprays'),
  density: amount('', 0, 3, 1, 'How thickly leaves cover a spray'),
  point: fraction(0.15, 'How far a spray narrows to its tip'),
  forks: count(0, 14, 7, 'Side shoots of a spray'),
  forkAngle: degrees(5, 80, 42, 'Angle of the side shoots'),
  twigWidth: amount('m', 0, 0.03, 0.012, 'Thickness of the wood in a spray'),
  twigColour: colour(0x4d3d2e, 'Colour of the wood in a spray'),
});

const leaf = part({
  length: amount('m', 0.01, 0.5, 0.11, 'Length of one leaf, or of one shoot of needles'),
  width: amount('', 0.05, 1.2, 0.6, 'Width, as a share of the length'),
  angle: degrees(0, 90, 48, 'Angle from its twig'),
  jitter: fraction(0.5, 'Disorder in angle'),
  tuft: fraction(0.2, 'How far leaves gather at the ends of twigs'),
  ...OUTLINE,
  ...MARKINGS,
});

const blossom = part({
  density: amount('', 0, 3, 0, 'How thickly blossom covers a spray in spring'),
  summer: fraction(0, 'Share of the blossom that lasts through summer'),
  size: amount('m', 0.01, 0.2, 0.05, 'Width of one blossom'),
  petals: count(3, 12, 5, 'Petals of one blossom'),
  colour: colour(0xf8e8ee, 'Colour of the petals'),
  eyeColour: colour(0xe088a8, 'Colour of the centre'),
  fruit: fraction(0, 'How thickly fruit covers a spray in autumn'),
  fruitSize: amount('m', 0.005, 0.15, 0.04, 'Width of one fruit'),
  fruitColour: colour(0xb8261c, 'Colour of the fruit'),
});

const bark = part({
  colour: size(colour(0x75654f, 'Main colour')),
  markColour: size(colour(0x6f7a58, 'Colour of patches, dashes and spines')),
  topTint: colour(0xffffff, "Colour that multiplies the bark's towards the top of the trunk"),
  scale: amount('m', 0.1, 3, 0.9, 'Width of bark that the texture covers'),
  furrows: count(2, 24, 12, 'Plates across the texture'),
  furrowDepth: fraction(0.7, 'Depth of the cracks between plates'),
  stretch: amount('', 0.3, 10, 5, 'Height of a plate, as a multiple of its width'),
  rings: count(0, 30, 0, 'Leaf scars up the texture'),
  patches: fraction(0.25, 'Share that lichen or peeling covers'),
  dashes: fraction(0, 'Horizontal marks, as on a birch'),
  spines: count(0, 30, 0, 'Tufts of spines up the texture'),
  ribs: count(0, 20, 0, 'Ribs around a succulent stem'),
  ribDepth: amount('', 0, 0.4, 0.18, 'Depth of the ribs'),
  blunt: fraction(0, 'Rounding of the tips of succulent stems'),
  flatten: amount('', 0, 0.9, 0, 'How far stems are pressed into pads'),
});

const long = { ...BLADE.length, usual: [0.05, 6], limits: [0, 24], value: 0.6 } as const;
const many = { ...BLADE.count, usual: [0, 200], limits: [0, 20000] } as const;

/** Trees, shrubs, palms, cacti, grasses, reeds and ferns. */
export const BRANCHING = {
  life: part({ ...LIFE, gloss: { ...LIFE.gloss, value: 0.1 }, stiffness: { ...LIFE.stiffness, value: 0.4 } }),
  season: part({ ...SEASON, turn: { ...SEASON.turn, value: 1 } }),
  trunk,
  boughs,
  branches,
  twigs,
  bark,
  foliage,
  leaf,
  blossom,
  fronds: part({ ...STEM_LEAVES, count: many, length: long }),
  tuft: part({ ...GROUND_LEAVES, count: many, length: long, finish: { ...BLADE.finish, value: 0.9 } }),
};
