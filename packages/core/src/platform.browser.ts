// The browser build takes this file in place of platform.ts.
export * from './web/platform.js';
