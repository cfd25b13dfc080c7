// All that the neutral layers need of the runtime.
export * from './node/platform.js';
