export * from './blend';
export * from './sampling';
