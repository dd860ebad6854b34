export * from './blend';
export * from './profiles';
export * from './sampling';
