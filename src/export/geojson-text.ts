export interface GeoFeature {
  readonly properties: object;
  readonly geometry: object;
}

export function toMillimetres(metres: number): number {
  return Math.round(metres * 1000) / 1000;
}

/** A FeatureCollection with a feature to a line, so that two builds can be compared. */
export function geoJsonText(features: readonly GeoFeature[]): string {
  const lines = features.map((feature) => JSON.stringify({ type: 'Feature', ...feature }));
  return `{"type":"FeatureCollection","features":[\n${lines.join(',\n')}\n]}\n`;
}
