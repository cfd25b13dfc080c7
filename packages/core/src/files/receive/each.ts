import { SocketyError } from '../../index.js';
import type { Pace } from '../pace.js';
import type { Answer, Entry } from '../protocol.js';
import { failure, type Tally } from '../report.js';
import { checkName } from './requests.js';

export type Work = (entry: Entry, i: number) => Answer | Promise<Answer>;

/** Does `work` for each entry in turn, waiting for none before it starts the next. One that fails stops no other. */
export async function answerEach(
  entries: readonly Entry[],
  work: Work,
  tally: Tally,
  pace: Pace,
  signal: AbortSignal,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  const slow: Promise<void>[] = [];
  const answer = (i: number, given: Answer): void => {
    answers[i] = given;
    if (given.state !== 'wanted' && given.state !== 'compare') tally.settle(entries[i], given);
  };
  const fail = (i: number, error: unknown): void => {
    const outcome = failure(entries[i].name, 'saved', error);
    // When the bytes stop coming, it is for the sender to say whether the file has failed.
    if (signal.aborted || error instanceof SocketyError) answers[i] = outcome;
    else answer(i, outcome);
  };
  try {
    for (const [i, entry] of entries.entries()) {
      if (pace.due) await pace.rest();
      try {
        checkName(entry.name);
        const result = work(entry, i);
        if (result instanceof Promise) slow.push(result.then(answer.bind(null, i), fail.bind(null, i)));
        else answer(i, result);
      } catch (error) {
        fail(i, error);
      }
    }
  } finally {
    await Promise.all(slow);
  }
  signal.throwIfAborted();
  tally.announce();
  return answers;
}
