export { BUILT_IN as registry } from 'verdure/internal';
