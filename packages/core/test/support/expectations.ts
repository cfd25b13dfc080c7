import { expect } from 'vitest';

/** Matches an error with this code, and with this in its message. */
export const failure = (code: string, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

export const misuse = (text = '') => failure('MISUSE', text);

/** What a function throws or its promise rejects with; or else its result. */
export async function outcomeOf(work: () => unknown) {
  try {
    return await work();
  } catch (error) {
    return error;
  }
}
