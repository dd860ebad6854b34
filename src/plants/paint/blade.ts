import { atan2, clamp, hypot, lerp, smoothstep } from '../../core/maths.js';
import type { Markings, OutlineGenes } from '../genes/blade.js';
import { cloud, noise, speck } from '../noise.js';
import type { AtlasRegion } from '../organs/organ.js';
import { envelope, FAN_CENTRE, stalkOf } from '../outline.js';
import type { Canvas, Texel } from './canvas.js';
import { type BladePoint, patternAt, zigzag } from './patterns.js';

export type BladeLook = OutlineGenes & Markings & { readonly width: number };

const ENVELOPE_STEPS = 512;

/** Finds what lies at each point of one leaf or petal. */
class BladePainter {
  private readonly widths: Float32Array;
  private readonly stalk: number;
  private readonly midrib: number;
  private readonly fan: number;
  private readonly place: BladePoint = { u: 0.5, v: 0.5, across: 0.5, vein: 0.5 };
  /** How far along the lobes the last point lay, and how far out from the midrib or the fan's centre. */
  private order = 0.5;
  private out = 0.5;

  constructor(
    private readonly look: BladeLook,
    pixelsAcross: number,
  ) {
    this.widths = Float32Array.from({ length: ENVELOPE_STEPS + 1 }, (_, step) => envelope(look, step / ENVELOPE_STEPS));
    this.stalk = stalkOf(look);
    this.midrib = clamp(0.011 / (look.width + 0.01), 1.3 / pixelsAcross, 0.12);
    this.fan = Math.min(1, look.fan);
  }

  covers(u: number, along: number): boolean {
    const { lobes, lobeDepth, lobeGap, lobeSweep, teeth, toothDepth, notch, tip } = this.look;
    const { fan } = this;
    const x = Math.abs(u);
    const v = (along - this.stalk) / (1 - this.stalk);
    this.order = v - lobeSweep * x;
    this.out = x / (this.widths[Math.round(clamp(v, 0, 1) * ENVELOPE_STEPS)] + 1e-4);
    if (fan > 0) {
      const y = (v - FAN_CENTRE) / (v > FAN_CENTRE ? 1 - FAN_CENTRE : FAN_CENTRE);
      this.order = lerp(this.order, atan2(x, y) / Math.PI, fan);
      this.out = lerp(Math.min(this.out, 9), hypot(x, y), fan);
    }
    if (along < 0 || along > 1) return false;
    if (x < this.midrib * (1.4 - Math.max(0, v)) && v < (fan > 0 ? FAN_CENTRE : 0.9 - notch)) return true;
    const fringe = tip > 0.6 && teeth > 0 ? 0.5 * toothDepth * zigzag((u * teeth) / 2) : 0;
    if (v > 1 - fringe - notch * Math.max(0, 1 - 2.2 * x)) return false;
    const leaflets = lobes > 0 && lobeDepth > 0.7;
    const tooth = teeth > 0 ? toothDepth * (1 - ((teeth * (leaflets ? this.out : this.order + 2)) % 1)) : 0;
    if (lobes === 0) return this.out < 1 - tooth;
    const valley = (this.lobePhase() * (leaflets ? 1 + 2 * tooth : 1)) / Math.max(0.05, 1 - lobeGap);
    return (
      this.out <
      (1 - Math.min(1, lobeDepth) * Math.min(1, valley * (leaflets ? 0.4 + 0.6 * valley : valley))) *
        (leaflets ? 1 : 1 - tooth)
    );
  }

  /** Whether the point that `covers` last looked at is near enough to the blade to be filtered into it. */
  isNear(): boolean {
    return this.out < 1.25;
  }

  /** Whether that point, which lies at `u`, is well clear of both the blade and its stalk. */
  isFar(u: number): boolean {
    return this.out > 1.5 && Math.abs(u) > 4 * this.midrib;
  }

  /** Shades the point that `covers` last looked at. */
  shade(u: number, along: number, texel: Texel): void {
    const { veins, veinDepth, lobes } = this.look;
    const { place } = this;
    const out = Math.min(1, this.out);
    place.u = u;
    place.v = this.fan > 0.5 ? out : clamp((along - this.stalk) / (1 - this.stalk), 0, 1);
    place.across = u < 0 ? -out : out;
    place.vein = veins === 0 ? zigzag(4.5 * place.across) : this.veinPhase(out);
    texel.mask = patternAt(this.look, place);
    const rib =
      this.fan > 0.5 ? 0 : smoothstep(2.2 * this.midrib, 0.5 * this.midrib, Math.abs(u)) * (1 - 0.6 * place.v);
    const relief =
      veins === 0
        ? 0.3 * (noise(place.across / 2, along, 30, 2, 2) - 0.5) + 0.14 * (place.vein - 0.5) - 0.16 * rib
        : 0.75 * Math.max(rib, smoothstep(0.22, 0, place.vein) * (0.7 - 0.45 * out)) +
          0.22 * (place.vein - 0.7) +
          (u < 0 ? 0.07 : -0.07);
    const mottle = veins === 0 ? 0.05 : 0.2;
    const leaflet =
      lobes > 8 ? 0.22 * (noise(this.order, u < 0 ? 0 : 0.5, 2 * lobes, 2, 4) - 0.5) + 0.16 * (out - 0.5) : 0;
    texel.light = 1 + veinDepth * relief + mottle * (cloud(u / 2, along, 3, 5) - 0.5) + leaflet;
  }

  private veinPhase(out: number): number {
    const { veins, lobes } = this.look;
    if (lobes === 0) return zigzag(veins * (this.order - 0.06 * out * out));
    // One vein runs up each lobe, and fainter ones branch from that.
    const lobe = this.lobePhase();
    return Math.min(lobe, 0.12 + zigzag(veins * (out - 0.15 * lobe)));
  }

  /** From 0 along the middle of a lobe to 1 between two. */
  private lobePhase(): number {
    const { lobes } = this.look;
    return zigzag(this.order * (lobes + 0.5 * this.fan) + 0.5 * (1 - this.fan));
  }
}

const QUARTERS = [-0.125, -0.375, 0.125, 0.375, 0.375, -0.125, -0.375, 0.125];

/** Paints a leaf or petal into a tile, with its base at the top. */
export function paintBlade(canvas: Canvas, tile: AtlasRegion, ink: number, look: BladeLook, strands: number = 1): void {
  const [du, dv] = [2 / (tile.width * canvas.width), 1 / (tile.height * canvas.height)];
  const painter = new BladePainter(look, 2 / du / strands);
  const magnify = strands > 1 ? 2.2 * strands : 1;
  canvas.fill(tile, ink, (across, along, texel) => {
    let u = 2 * across - 1;
    let v = along;
    if (strands > 1) {
      // The strands fan out from the base, each to its own length.
      const fan = 0.45 + 0.55 * along;
      const strand = clamp(Math.floor(((u / fan + 1) * strands) / 2), 0, strands - 1);
      u = (u - fan * ((2 * strand + 1) / strands - 1)) * magnify;
      v /= 0.68 + 0.32 * speck(strand, 3);
    }
    let hits = 0;
    let samples = 0;
    // Two opposite samples that agree settle a pixel; an edge takes all four, and a point far outside only one.
    do {
      if (painter.covers(u + magnify * du * QUARTERS[2 * samples], v + dv * QUARTERS[2 * samples + 1])) hits++;
      samples++;
    } while (samples === 1 ? hits > 0 || !painter.isFar(u) : samples === 2 ? hits === 1 : samples === 3);
    texel.alpha = hits / samples;
    if (texel.alpha > 0 || painter.isNear()) painter.shade(u, v, texel);
  });
}
