import { random } from '../../core/hash.js';
import { clamp, lerp } from '../../core/maths.js';
import { mixColours } from '../colour.js';
import { type DeadForm, LOG_REACH, type MeshDetail } from '../options.js';
import { type BranchingParts, changed } from '../parts.js';
import { STUBS, type WoodDetail } from './branching-detail.js';
import { addBreaks, FOOT_RINGS, ROOT_PLACES, ringsFrom } from './joins.js';
import type { Anatomy, Organ } from './organ.js';
import { addLimbs, addTrunks, type Shoot } from './wood.js';

/** A share of shaded boughs that leaves none alive. */
const ALL_DEAD = 2;
/** The share of a log's radius that its axis lies above the ground. */
const LOG_BED = 0.62;
/** A log's radius is at most this many metres, since its splinters reach past its ends. */
const THICKEST_LOG = 0.42;
/** How far dead bark has darkened. */
const WEATHERING = 0.16;
/** By level: the dead limbs that are drawn. */
const LIMBS = [14, 9, 4];

/** Adds the stubs of the boughs that a crowded tree lost as it grew. Every level has them, so that all share one skeleton. */
export function addStubs(organs: Organ[], parts: BranchingParts, trunks: Shoot[], age: number, lod: MeshDetail): void {
  const { from, thickness } = parts.boughs.end;
  const boughs = changed(parts.boughs, {
    count: STUBS.count,
    from: 0.4 * from,
    to: Math.min(0.9, from + 0.2),
    length: (5 + 14 * parts.trunk.end.radius) / parts.trunk.end.length,
    thickness: Math.min(0.45, thickness),
    angle: 68,
    lastAngle: 52,
    lastLength: 1,
    whorl: 1,
    divergence: 101,
    jitter: 0.9,
  });
  addLimbs(
    organs,
    { ...parts, boughs },
    1,
    lod === 0 ? STUBS.detail : { segments: 2, drawn: lod === 1 ? STUBS.count : 0, sides: 3, stride: 2 },
    trunks,
    age,
    ALL_DEAD,
  );
}

/** The piece of the trunk that is left, in metres. */
function lengthOf(form: DeadForm, { length, radius }: BranchingParts['trunk']['end'], seed: number): number {
  if (form === 'log') return 2 * (LOG_REACH - 2.2 * Math.min(THICKEST_LOG, radius));
  return form === 'snag' ? length * lerp(0.35, 0.55, random(seed, 21)) : 0.3 + 1.3 * radius;
}

function trunkDetail(form: DeadForm, lod: MeshDetail): WoodDetail {
  const spans = form === 'stump' ? 1 : [14, 4, 2][lod];
  const footRings = FOOT_RINGS[Math.min(1, lod)].filter((height) => form === 'snag' || height < 1);
  return {
    segments: 8,
    drawn: 1,
    sides: [2, 1, 0.5][lod] * ROOT_PLACES,
    stride: 1,
    spans,
    ...(form !== 'log' && { footRings }),
  };
}

/** Lays a trunk along X, with its middle at the origin. */
function fell(log: Organ, spans: number): void {
  log.attach(-1, 0, -Math.PI / 2, Math.PI / 2);
  Object.assign(log, { x: -log.length / 2, y: LOG_BED * log.width, rise: 0, curl: 0, curlTip: 0, wander: 0.06 });
  log.stations = ringsFrom(0, spans);
  addBreaks(log, log.width / log.length);
}

/** A dead tree: a broken trunk with what is left of its boughs. */
export function deadAnatomy(whole: BranchingParts, seed: number, form: DeadForm, lod: MeshDetail): Anatomy {
  const [trunk, boughs] = [whole.trunk.end, whole.boughs.end];
  const length = lengthOf(form, trunk, seed);
  const share = Math.min(1, length / trunk.length);
  const tint = mixColours(trunk.tint, 0, WEATHERING);
  const parts = {
    ...whole,
    trunk: changed(whole.trunk, {
      count: 1,
      length,
      radius: form === 'log' ? Math.min(THICKEST_LOG, trunk.radius) : trunk.radius,
      taper: trunk.taper * share,
      wander: trunk.wander * Math.sqrt(share),
      tint,
      lean: form === 'snag' ? trunk.lean + 3 : 2,
    }),
    bark: changed(whole.bark, { topTint: tint }),
    boughs: changed(whole.boughs, {
      count: { snag: LIMBS[0], log: 7, stump: 0 }[form],
      from: form === 'snag' ? 0.3 : 0.2,
      to: 0.92,
      length: (form === 'snag' ? 14 : 5) / length,
      thickness: clamp(1.3 * boughs.thickness, 0.45, 0.8),
      lastAngle: lerp(boughs.angle, boughs.lastAngle, share),
      lastLength: 0.8,
      whorl: 1,
      divergence: 137.5,
      jitter: 0.8,
      tint,
    }),
  };
  const organs: Organ[] = [];
  const detail = trunkDetail(form, lod);
  const trunks = addTrunks(organs, parts, detail, 1, seed, form === 'log' ? 2 : 1);
  if (form === 'log') fell(organs[0], detail.spans ?? 1);
  const limbs = {
    segments: 4,
    drawn: LIMBS[lod],
    sides: [8, 4, 3][lod],
    stride: lod + 1,
    ...(lod === 0 && { spans: 5 }),
  };
  addLimbs(organs, parts, 1, limbs, trunks, 1, ALL_DEAD);
  return { organs };
}
