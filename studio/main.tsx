import './thrown-errors.js';
import './no-eval.js';
import { render } from 'preact';
import { exposeForScripts } from './app/scripting.js';
import { Shell } from './app/shell.js';
import { pluginFaults } from './plugins.js';
import { keepGenerating } from './state/generation.js';
import { notify } from './state/notices.js';
import { openFirstWorld } from './state/start.js';
import { keepStoringLocks } from './world/level/locks.js';

for (const fault of pluginFaults) notify('error', fault);
await openFirstWorld();
keepGenerating();
keepStoringLocks();
exposeForScripts();
const root = document.getElementById('app') as HTMLElement;
root.replaceChildren();
render(<Shell />, root);
