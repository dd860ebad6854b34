import type { GeneValues } from './gene.js';
import { amount, balance, colour, count, degrees, fraction, part, pattern, pose, size, timing } from './gene.js';

export const OUTLINE = part({
  stalk: amount('', 0, 0.6, 0, 'Share of the length that is bare stalk'),
  widest: amount('', 0.1, 0.9, 0.45, 'Where the blade is widest, from base to tip'),
  base: fraction(0.45, 'Fullness of the base: 0 narrow, 0.5 round, 1 square'),
  tip: fraction(0.3, 'Fullness of the tip: 0 drawn out, 0.5 round, 1 square'),
  notch: amount('', 0, 0.4, 0, 'Depth of a notch in the tip'),
  teeth: count(0, 30, 0, 'Teeth along each edge'),
  toothDepth: amount('', 0, 0.6, 0.1, 'Depth of the teeth'),
  lobes: count(0, 50, 0, 'Lobes, leaflets or needles on each side'),
  lobeDepth: fraction(0.5, 'How far the lobes are cut towards the midrib'),
  lobeSweep: amount('', -0.2, 0.5, 0.12, 'How far lobes and veins lean towards the tip'),
  lobeGap: amount('', 0, 0.8, 0, 'Space between leaflets'),
  fan: fraction(0, '0 sets lobes along a midrib, 1 spreads them from a point'),
});

export const MARKINGS = part({
  colour: pose(colour(0x4a7a2c, 'Main colour')),
  patternColour: pose(colour(0x8fb45a, 'Colour that the pattern blends in')),
  pattern: pattern('Mask that blends the two colours'),
  patternSize: fraction(0.35, 'Reach of the pattern'),
  patternSoftness: fraction(0.4, "Blur of the pattern's edge"),
  patternRepeat: amount('', 1, 20, 7, 'Number of stripes, spots or squares across'),
  veins: count(0, 24, 7, 'Side veins; with none, veins run lengthwise'),
  veinDepth: fraction(0.4, 'How strongly veins show'),
});

/** Leaves, fronds, sepals and petals are all blades. */
export const BLADE = part({
  count: count(0, 40, 0, 'How many there are'),
  ...timing(0, 0.6),
  delay: amount('', 0, 0.9, 0.15, "Share of the part's growth that passes before it opens"),
  stagger: amount('', 0, 0.9, 0.6, 'How much later the last one grows than the first'),
  length: size(amount('m', 0.01, 0.4, 0.1, 'Length'), 0.25, 0.1),
  width: size(amount('', 0.03, 1.3, 0.35, 'Width, as a share of the length')),
  angle: pose(degrees(0, 130, 50, 'Angle from the axis that bears it'), 10),
  curlBase: pose(degrees(-100, 100, 0, 'Outward bend near the base')),
  curl: pose(degrees(-120, 160, 40, 'Outward bend along the whole length'), 0),
  curlTip: pose(degrees(-120, 160, 0, 'Outward bend near the tip')),
  cup: pose(degrees(-120, 220, 20, 'Arc from edge to edge'), 140),
  fold: pose(degrees(-50, 60, 10, 'Rise of each half from the midrib')),
  twist: pose(degrees(-120, 120, 0, 'Twist from base to tip')),
  sweep: pose(degrees(-60, 60, 0, 'Sideways bend')),
  ruffle: pose(amount('', 0, 0.5, 0.08, 'Height of waves in the edge')),
  ruffleCount: amount('', 0.5, 4, 1.7, 'Waves along the edge'),
  droop: pose(amount('', -1, 2, 0, 'Pull towards the ground')),
  roll: degrees(-40, 40, 0, 'Tilt about its own length, which makes neighbours overlap'),
  whorl: count(0, 12, 1, 'How many share one node; 0 sets all in one ring'),
  divergence: degrees(0, 180, 137.5, 'Phyllotaxis: turn from one node to the next'),
  phase: degrees(-180, 180, 0, 'Turn of the first one about the axis'),
  lastSize: amount('', 0.1, 1.5, 0.6, 'Size of the last, as a share of the first'),
  lastAngle: degrees(-90, 40, -15, "What is added to the last one's angle"),
  lastCurl: degrees(-120, 60, 0, "What is added to the last one's curl"),
  jitter: fraction(0.3, 'Disorder in pose'),
  sizeJitter: amount('', 0, 0.6, 0.15, 'Disorder in size'),
  shade: fraction(0.25, 'Darkening towards the base'),
  ...OUTLINE,
  ...MARKINGS,
});

export const STEM_LEAVES = part({
  ...BLADE,
  from: fraction(0.1, 'Place of the first along the stem'),
  to: fraction(0.75, 'Place of the last along the stem'),
});

export const GROUND_LEAVES = part({
  ...BLADE,
  finish: { ...BLADE.finish, value: 0.45 },
  lastAngle: { ...BLADE.lastAngle, value: -30 },
  lastSize: { ...BLADE.lastSize, value: 0.85 },
  spread: amount('m', 0, 0.2, 0.005, 'Radius of the patch that they rise from'),
});

export const FLORAL_BLADE = part({
  ...BLADE,
  ...timing(0.45, 1),
  delay: { ...BLADE.delay, value: 0.5 },
  stagger: { ...BLADE.stagger, value: 0.15 },
  length: size(amount('m', 0.004, 0.1, 0.03, 'Length'), 0.3, 0.05),
  width: { ...BLADE.width, value: 0.6, startShare: 0.8 },
  angle: { ...BLADE.angle, value: 70, start: 35 },
  curlBase: { ...BLADE.curlBase, start: -20 },
  curl: { ...BLADE.curl, value: 0, start: -55 },
  curlTip: { ...BLADE.curlTip, start: -20 },
  cup: { ...BLADE.cup, value: 30, start: 160 },
  fold: { ...BLADE.fold, value: 0 },
  roll: { ...BLADE.roll, value: 6 },
  whorl: { ...BLADE.whorl, value: 0 },
  lastSize: { ...BLADE.lastSize, value: 1 },
  lastAngle: { ...BLADE.lastAngle, value: 0 },
  jitter: { ...BLADE.jitter, value: 0.12 },
  sizeJitter: { ...BLADE.sizeJitter, value: 0.06 },
  shade: { ...BLADE.shade, value: 0.12 },
  widest: { ...BLADE.widest, value: 0.6 },
  base: { ...BLADE.base, value: 0.3 },
  tip: { ...BLADE.tip, value: 0.5 },
  veins: { ...BLADE.veins, value: 0 },
  veinDepth: { ...BLADE.veinDepth, value: 0.25 },
  inset: fraction(0.1, "How far inside the head's rim they stand"),
  lip: balance(0, 'How much larger the lower ones are than the upper'),
  lipAngle: degrees(-70, 70, 0, 'How much wider the lower ones open than the upper'),
});

export type OutlineGenes = GeneValues<typeof OUTLINE>;
export type Markings = GeneValues<typeof MARKINGS>;
export type Blade = GeneValues<typeof BLADE>;
