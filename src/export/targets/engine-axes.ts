/** An engine's axes and units. */
export interface EngineAxes {
  readonly description: string;
  readonly unitsPerMetre: number;
  /** -1 where a positive yaw turns clockwise, seen from above. */
  readonly turn: 1 | -1;
  place(x: number, y: number, z: number): [number, number, number];
}

export function metricAxes(axes: string, turn: EngineAxes['turn'], place: EngineAxes['place']): EngineAxes {
  return { description: `metres; ${axes}`, unitsPerMetre: 1, turn, place };
}
