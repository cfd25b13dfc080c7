import { inspect } from 'node:util';
import { misuse } from '../errors.js';

const RULES = {
  flag: ['true or false', (value: unknown) => typeof value === 'boolean'],
  time: ['a number of milliseconds', (value: unknown) => typeof value === 'number' && value >= 0],
  listener: ['a function', (value: unknown) => typeof value === 'function'],
  signal: ['an AbortSignal', (value: unknown) => typeof (value as AbortSignal | null)?.addEventListener === 'function'],
} as const;

export type OptionKinds<Options> = Record<keyof Options, keyof typeof RULES>;

/** An option that was ignored, such as a misspelt `dryRun`, could cost files. */
export function checkOptions<Options extends object>(options: Options, kinds: OptionKinds<Options>): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(kinds, name))
      throw misuse(`There is no option ${JSON.stringify(name)}. The options are ${Object.keys(kinds).join(', ')}`);
    const [expected, holds] = RULES[kinds[name as keyof Options]];
    if (value !== undefined && !holds(value)) throw misuse(`The option ${name} is ${expected}, not ${inspect(value)}`);
  }
}
