import { clamp } from 'verdure/internal';
/** Maps values to a slider's travel, from 0 to 1, and back. */
export interface SliderScale {
  position(value: number): number;
  value(position: number): number;
}

export interface Range {
  readonly least: number;
  readonly greatest: number;
  readonly isWhole?: boolean;
  /** The default, if it is known. */
  readonly usual?: number;
  /** Forces even steps. */
  readonly isEven?: boolean;
}

const WIDEST_EVEN_RANGE = 400;

/** Below about this size the slider moves evenly, and above it by factors. Infinity is even throughout. */
function kneeOf({ least, greatest, usual, isEven }: Range): number {
  const span = greatest - least;
  if (isEven) return Infinity;
  if (least > 0 && greatest / least >= 50) return least;
  if (usual !== undefined && usual > 0 && least >= 0 && greatest / usual >= 8) return usual / 2;
  return span > WIDEST_EVEN_RANGE ? Math.min(span / 300, 100) : Infinity;
}

/** Ranges run from 0..1 to 1..10,000,000, so wide ones give most of their travel to the values that people use. */
export function scaleFor(range: Range): SliderScale {
  const { least, greatest, isWhole } = range;
  const knee = kneeOf(range);
  const bend = (value: number): number => (knee === Infinity ? value : Math.asinh(value / knee));
  const unbend = (bent: number): number => (knee === Infinity ? bent : knee * Math.sinh(bent));
  const [from, span] = [bend(least), bend(greatest) - bend(least) || 1];
  return {
    position: (value) => clamp((bend(value) - from) / span, 0, 1),
    value(position: number): number {
      if (position <= 0 || position >= 1) return position <= 0 ? least : greatest;
      const exact = unbend(from + span * position);
      // As many digits as one pixel of travel can tell apart.
      const decimals = -Math.floor(Math.log10(unbend(from + span * (position + 0.01)) - exact));
      const unit = 10 ** -(isWhole ? Math.min(0, decimals) : decimals);
      return clamp(Number((Math.round(exact / unit) * unit).toPrecision(12)) + 0, least, greatest);
    },
  };
}

/** A slider's range, widened to a value that was typed beyond it, so that a nudge does not jump back in. */
export function holding(range: Range, value: number): Range {
  return { ...range, least: Math.min(range.least, value), greatest: Math.max(range.greatest, value) };
}

/** The next value that a key press should reach, at least `travel` along the slider. */
export function nudged(scale: SliderScale, value: number, travel: number): number {
  for (let position = scale.position(value) + travel; ; position += travel) {
    const next = scale.value(position);
    if ((next - value) * travel > 0 || position <= 0 || position >= 1) return next;
  }
}
