import { SocketyError } from '../index.js';
import { Pattern } from '../support/pattern.js';
import { Allowance } from './allowance.js';

const MAX_LEARNED = 256;
/** For the names that share a first segment, so that `users/1`, `users/2` and so on leave room for others. */
const MAX_IN_FAMILY = 32;

/** The names that count as methods where no route says so: those that were listed, and those that have succeeded. */
export class MethodNames {
  private readonly listed: { readonly name: string; readonly pattern: Pattern }[];
  private readonly learned = new Set<string>();
  private readonly families = new Map<string, Allowance>();

  constructor(listed: readonly string[] = []) {
    if (!Array.isArray(listed) || listed.some((name) => typeof name !== 'string'))
      throw new SocketyError('MISUSE', "methods is an array of names, such as ['users/:id']");
    this.listed = listed.map((name) => ({ name, pattern: new Pattern(name) }));
  }

  find(action: string): string | undefined {
    if (this.learned.has(action)) return action;
    return this.listed.find(({ pattern }) => pattern.match(action, {})?.rest === null)?.name;
  }

  /** Notes that a call of this name has succeeded. Returns whether there was room for it. */
  learn(action: string): boolean {
    if (this.learned.size >= MAX_LEARNED) return false;
    const [first] = action.split('/', 1);
    const family = this.families.get(first) ?? new Allowance(MAX_IN_FAMILY);
    if (!family.admit(action)) return false;
    this.families.set(first, family);
    this.learned.add(action);
    return true;
  }
}
