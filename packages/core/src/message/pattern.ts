import type { Params } from './message.js';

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
  private readonly segments: string[];

  constructor(name: string) {
    this.segments = name.split('/');
  }

  /** Matches the first segments of an action. */
  match(action: string, inherited: Params): Match | null {
    let params = inherited;
    let at = 0;
    for (const segment of this.segments) {
      if (at > action.length) return null;
      const slash = action.indexOf('/', at);
      const end = slash < 0 ? action.length : slash;
      if (isParameter(segment) && end > at) params = { ...params, [segment.slice(1)]: action.slice(at, end) };
      else if (end - at !== segment.length || !action.startsWith(segment, at)) return null;
      at = end + 1;
    }
    return { params, rest: at > action.length ? null : action.slice(at) };
  }
}
