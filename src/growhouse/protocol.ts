// What the server and its clients say to each other. The OpenAPI document is made from these schemas.
import * as z from 'zod';
import { actionSchema } from '../culture/simulation/agar.js';

const count = z.number().int();

export const frameSchema = z.object({
  index: count.describe('From 0, in the order of arrival.'),
  name: z.string().describe("Of the frame's file."),
  time: z.string().describe('When it was taken, or else when its file was written, as in ISO 8601.'),
});

export const plotSchema = z.object({
  id: z.string().describe('d2 is all of the second dish, and d2p19 its nineteenth square.'),
  dish: count.describe('From 1.'),
  crop: z.array(count).describe('Left, top, width and height, in pixels of the first frame.'),
  columns: count,
  rows: count,
});

export const houseSchema = z.object({
  version: count.describe('Of this API.'),
  id: z.string().describe('Changes when the history starts afresh.'),
  simulated: z.boolean().describe('Whether the culture is made by the simulator. Say so wherever you show it.'),
  finished: z.boolean().describe('Whether a simulation has reached its last hour, and so takes no more actions.'),
  frames: count,
  actions: count,
  dishes: z.array(z.object({ x: z.number(), y: z.number(), radius: z.number(), rim: z.boolean() })),
  plots: z.array(plotSchema).describe('Empty until the first frame.'),
  skipped: z
    .array(z.object({ name: z.string(), cause: z.string() }))
    .describe('Files that are not sound frames; at most the last 100.'),
});

export const loggedActionSchema = actionSchema.extend({
  index: count,
  time: z.string(),
  frame: count.describe('The number of frames when it was asked for.'),
  dish: count.describe('From 1.'),
  pixel: z.array(z.number()).describe("The spot's x, y and radius in the latest scan, for a device to aim at."),
  hour: count.optional().describe('The simulated hour from which it acts. Absent for a real dish.'),
});

/** One picture of the dishes: its index, its name and its time. */
export type FrameFacts = z.output<typeof frameSchema>;
/** The dishes and plots of a grow house, and how long its history is. */
export type HouseFacts = z.output<typeof houseSchema>;
/** An action as the server took it, with its index, its time and its place in the scan. */
export type LoggedAction = z.output<typeof loggedActionSchema>;
