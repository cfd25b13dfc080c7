type Params = Readonly<Record<string, string>>;

const isParameter = (segment: string): boolean => segment.startsWith(':') && segment.length > 1;

export function hasParameters(name: string): boolean {
  return name.split('/').some(isParameter);
}

interface Match {
  readonly params: Params;
  /** What follows the matched segments; null if nothing does. */
  readonly rest: string | null;
}

/** Segments between slashes, of which those like `:id` match any text that is not empty. */
export class Pattern {
  private readonly segments: { readonly text: string; readonly parameter: string | null }[];

  constructor(name: string) {
    this.segments = name.split('/').map((text) => ({ text, parameter: isParameter(text) ? text.slice(1) : null }));
  }

  /** Matches the first segments of an action. */
  match(action: string, inherited: Params): Match | null {
    let params: Record<string, string> | null = null;
    let at = 0;
    for (const { text, parameter } of this.segments) {
      if (at > action.length) return null;
      const slash = action.indexOf('/', at);
      const end = slash < 0 ? action.length : slash;
      if (parameter !== null && end > at) {
        params ??= { ...inherited };
        params[parameter] = action.slice(at, end);
      } else if (end - at !== text.length || !action.startsWith(text, at)) return null;
      at = end + 1;
    }
    return { params: params ?? inherited, rest: at > action.length ? null : action.slice(at) };
  }
}
