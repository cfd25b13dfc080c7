/** Takes each piece at its first place, which is enough for `*` and, unlike a regular expression, never backtracks. */
function matches(pieces: readonly string[], action: string): boolean {
  if (pieces.length === 1) return action === pieces[0];
  if (!action.startsWith(pieces[0])) return false;
  let at = pieces[0].length;
  for (let i = 1; i < pieces.length - 1; i++) {
    const found = action.indexOf(pieces[i], at);
    if (found < 0) return false;
    at = found + pieces[i].length;
  }
  const last = pieces[pieces.length - 1];
  return action.length - at >= last.length && action.endsWith(last);
}

/** Whether an action matches one of the patterns, in which `*` stands for any text. */
export function allowList(patterns: readonly string[]): (action: string) => boolean {
  const split = patterns.map((pattern) => pattern.split('*'));
  return (action) => split.some((pieces) => matches(pieces, action));
}
