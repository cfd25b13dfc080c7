import { misuse, quote, type SocketyError, show } from './errors.js';

/** The length of what is left of the longer text, once the start and the end that they share are cut off. */
function difference(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return Math.max(a.length, b.length) - start - end;
}

function noSuchOption(given: string, names: readonly string[], method: string): SocketyError {
  const meant = names.find((name) => 3 * difference(given.toLowerCase(), name.toLowerCase()) <= name.length);
  const advice = meant !== undefined ? `: write ${meant}` : names.length <= 12 ? `, only ${names.join(', ')}` : '';
  return misuse(`${method}() has no option ${quote(given)}${advice}`);
}

/** @internal Throws unless every option that is given is among `names`. An ignored one could turn off what it guards. */
export function checkOptionNames<Options>(options: Options, names: readonly string[], method: string): Options {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || 'aborted' in options)
    throw misuse(`${method}() takes an object of options, such as { ${names[0]} }, not ${show(options)}`);
  for (const name in options) {
    if (!names.includes(name) && options[name] !== undefined) throw noSuchOption(name, names, method);
  }
  return options;
}
