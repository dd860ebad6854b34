/** An engine's axes and units. */
export interface Frame {
  readonly description: string;
  readonly unitsPerMetre: number;
  /** -1 where a positive yaw turns clockwise, seen from above. */
  readonly turn: 1 | -1;
  place(x: number, y: number, z: number): [number, number, number];
}

export function metricFrame(axes: string, turn: Frame['turn'], place: Frame['place']): Frame {
  return { description: `metres; ${axes}`, unitsPerMetre: 1, turn, place };
}
