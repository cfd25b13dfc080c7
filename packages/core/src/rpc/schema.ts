import { misuse, RemoteError } from '../errors.js';
import { isPromiseLike } from '../support/deferred.js';

interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Verdict<Value> =
  { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

/** A validator that follows Standard Schema, as those of zod and valibot do. */
export interface Schema<Given = unknown, Checked = Given> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Verdict<Checked> | Promise<Verdict<Checked>>;
    readonly types?: { readonly input: Given; readonly output: Checked } | undefined;
  };
}

/** The `details` of the `BAD_REQUEST` error that invalid input gets. */
export interface InvalidInput {
  readonly issues: readonly { readonly path: readonly (string | number)[]; readonly message: string }[];
}

// Validators quote the input, and an error has to fit in 64 KiB.
const MAX_ISSUES = 20;
const MAX_PATH_LENGTH = 12;
const MAX_KEY_LENGTH = 48;
const MAX_MESSAGE_LENGTH = 200;

function summarise({ path = [], message }: SchemaIssue): InvalidInput['issues'][number] {
  return {
    path: path.slice(0, MAX_PATH_LENGTH).map((segment) => {
      const key = typeof segment === 'object' ? segment.key : segment;
      return typeof key === 'number' ? key : String(key).slice(0, MAX_KEY_LENGTH);
    }),
    message: message.slice(0, MAX_MESSAGE_LENGTH),
  };
}

function refuse(all: readonly SchemaIssue[], ours: string | undefined): Error {
  const issues = all.slice(0, MAX_ISSUES).map(summarise);
  const causes = issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ` : '') + message)
    .join('; ');
  return ours === undefined
    ? new RemoteError<InvalidInput>('BAD_REQUEST', `The input is invalid: ${causes}`, { issues })
    : misuse(`${ours} did not pass the method's schema: ${causes}`);
}

function accept(verdict: Verdict<unknown>, ours?: string): unknown {
  if (verdict.issues === undefined) return verdict.value;
  throw refuse(verdict.issues, ours);
}

/**
 * @internal The value as the schema gives it back; a promise of it only if the schema is asynchronous.
 * `ours` names a value that this end made. Its faults are not for the caller, since a validator quotes the value.
 */
export function validate(schema: Schema, value: unknown, ours?: string): unknown {
  const verdict = schema['~standard'].validate(value);
  return isPromiseLike(verdict) ? acceptLater(verdict, ours) : accept(verdict, ours);
}

async function acceptLater(verdict: PromiseLike<Verdict<unknown>>, ours: string | undefined): Promise<unknown> {
  return accept(await verdict, ours);
}

const UNCHECKED: Schema = { '~standard': { validate: (value) => ({ value }) } };

/** Stands where a schema would, to state a type. It checks nothing. */
export const unchecked = <Value>(): Schema<Value> => UNCHECKED as Schema<Value>;

/** @internal Undefined if there is nothing to check. */
export function checkSchema(schema: Schema | undefined, name: string): Schema | undefined {
  if (schema === undefined || schema === UNCHECKED) return undefined;
  if (typeof schema?.['~standard']?.validate === 'function') return schema;
  throw misuse(`A method's ${name} must follow Standard Schema, as those of zod and valibot do`);
}
