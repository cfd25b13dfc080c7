// How subscriptions travel. protocol-spec/topics.md is its specification.
import { misuse, show } from '../errors.js';

/** The payload of a response that stands for skipped events. No MessagePack begins with the byte C1. */
export const GAP_MARK: Buffer = Buffer.from('\xc1gap', 'latin1');

const MAX_NAME_LENGTH = 1024;

/** The metadata of the first response: for how many milliseconds, at least, nothing was published under the name. */
export const QUIET_FOR = 'quiet-for';

export const isName = (name: unknown): boolean =>
  typeof name === 'string' && name !== '' && name.length <= MAX_NAME_LENGTH && !/\p{Surrogate}/u.test(name);

export function checkName(name: string): void {
  if (!isName(name)) throw misuse(`A topic's name is text of 1 to ${MAX_NAME_LENGTH} characters, not ${show(name)}`);
}
