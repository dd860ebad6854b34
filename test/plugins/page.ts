import * as verdure from '../../src/entries/index.js';

Object.assign(globalThis, { verdure });
