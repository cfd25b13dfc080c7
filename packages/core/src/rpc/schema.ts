import { RemoteError } from '../errors.js';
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

function accept(verdict: Verdict<unknown>): unknown {
  if (verdict.issues === undefined) return verdict.value;
  const issues = verdict.issues.slice(0, MAX_ISSUES).map(summarise);
  const causes = issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ` : '') + message);
  throw new RemoteError<InvalidInput>('BAD_REQUEST', `The input is invalid: ${causes.join('; ')}`, { issues });
}

/** @internal The value as the schema gives it back; a promise of it only if the schema is asynchronous. */
export function validate(schema: Schema, value: unknown): unknown {
  const verdict = schema['~standard'].validate(value);
  return isPromiseLike(verdict) ? verdict.then(accept) : accept(verdict);
}
