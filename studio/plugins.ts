export { BUILT_IN as registry } from '../src/world/built-in.js';
