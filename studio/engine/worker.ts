import '../thrown-errors.js';
import '../no-eval.js';
import { expose } from 'comlink';
import { Engine } from './engine.js';

expose(new Engine());
self.postMessage('ready');
// A worker that the browser kills sends no event, but its lock comes free. The page waits for that.
navigator.locks?.request(self.name, () => new Promise(() => self.postMessage('locked'))).catch(() => undefined);
