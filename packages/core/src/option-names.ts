import { misuse } from './errors.js';

/** The length of what is left of the longer text, once the start and the end that they share are cut off. */
function difference(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return Math.max(a.length, b.length) - start - end;
}

/**
 * @internal Ignoring a misspelt option, such as `authenticate`, would turn off what it guards.
 * Names that resemble none of ours pass: they may be Node's.
 */
export function refuseMisspelt(options: object, names: readonly string[]): void {
  for (const key of Object.keys(options)) {
    if (names.includes(key)) continue;
    const meant = names.find((name) => 4 * difference(key.toLowerCase(), name.toLowerCase()) <= name.length);
    if (meant !== undefined) throw misuse(`There is no option ${JSON.stringify(key)}: write ${meant}`);
  }
}
