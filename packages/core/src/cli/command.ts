import { type ParseArgsConfig, parseArgs } from 'node:util';
import { messageOf, UsageError } from './failure.js';

type OptionSpecs = NonNullable<ParseArgsConfig['options']>;

export type Values<Options extends OptionSpecs> = ReturnType<typeof parseArgs<{ options: Options }>>['values'];

/** One of the things that `sockety` does. */
export interface Command {
  readonly summary: string;
  readonly usage: string;
  readonly help: string;
  /** `stop` aborts on Ctrl-C, or when the reader of stdout has gone. */
  run(args: string[], stop: AbortSignal): Promise<void>;
}

interface Definition<Options extends OptionSpecs> extends Omit<Command, 'run'> {
  /** The fewest and the most arguments, less options. */
  readonly arity: readonly [number, number];
  readonly options: Options;
  run(positionals: string[], values: Values<Options>, stop: AbortSignal): Promise<void>;
}

export function defineCommand<const Options extends OptionSpecs>(definition: Definition<Options>): Command {
  const { usage, options, arity } = definition;
  const parse = (args: string[]): { positionals: string[]; values: unknown } => {
    try {
      return parseArgs({ args, options, allowPositionals: true });
    } catch (error) {
      throw new UsageError(messageOf(error).replaceAll('\n', ' '));
    }
  };
  return {
    ...definition,
    async run(args, stop) {
      const { positionals, values } = parse(args);
      if (positionals.length < arity[0]) throw new UsageError(`Too few arguments. Usage: sockety ${usage}`);
      if (positionals.length > arity[1]) throw new UsageError(`Too many arguments. Usage: sockety ${usage}`);
      await definition.run(positionals, values as Values<Options>, stop);
    },
  };
}

const MS_PER_UNIT: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const MAX_DURATION = 500 * MS_PER_UNIT.h;

/** Milliseconds. A bare number is refused: curl would take it as seconds, and the library as milliseconds. */
export function parseDuration(option: string, text: string): number {
  const [, amount, unit] = /^(\d*\.?\d+)(ms|s|m|h)$/.exec(text) ?? [];
  const duration = Math.ceil(Number(amount) * MS_PER_UNIT[unit]);
  if (duration > 0 && duration <= MAX_DURATION) return duration;
  throw new UsageError(`${option} takes a time with its unit, such as 500ms, 5s or 2m, up to 500h, not "${text}"`);
}

export function parseCount(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new UsageError(`${option} takes a whole number from 1, not "${text}"`);
}

/** Resolves once `stop` has aborted. */
export function stopped(stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => (stop.aborted ? resolve() : stop.addEventListener('abort', () => resolve())));
}
