export type { Grid } from '../core/grid.js';
export type { Action } from '../culture/simulation/agar.js';
export { GrowHouse, type Listener } from '../growhouse/client.js';
export { LivePlot, type LivePlotOptions } from '../growhouse/live-plot.js';
export type { FrameFacts, HouseFacts, LoggedAction } from '../growhouse/protocol.js';
