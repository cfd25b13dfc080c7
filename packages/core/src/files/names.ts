// The rules that keep a transfer inside its folder. The sender applies them for a clear error, the receiver for safety.

const ODD_STEP = /(?:^|\/)\.{0,2}(?:\/|$)|\0/;
const RESERVED = /(?:^|\/)\.sockety-\d+-[^/]*\.(?:part|temp|list)(?:\/|$)/i;
/** Steps up, and then only steps down: after a step through another link, `..` could lead anywhere. */
const PLAIN_TARGET = /^((?:\.\.?(?:\/+|$))*)(.*)$/s;

/** Whether the name is of the kind that a receiver gives its own unfinished files. */
export const isReserved = (name: string): boolean => RESERVED.test(name);

/** The folder that holds an entry; empty for the receiver's own. */
export const parentOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf('/'), 0));

const hidesSeparator = (name: string): boolean => process.platform === 'win32' && name.includes('\\');

/** Why this cannot be the name of an entry, or null if it can. */
export function nameFault(name: string): string | null {
  if (ODD_STEP.test(name) || hidesSeparator(name)) return 'it is not a plain path inside the folder';
  return isReserved(name) ? 'the receiver uses such names for unfinished files' : null;
}

/** Whether a link to `target` can be seen to lead no more than `depth` folders up. */
export function staysInside(target: string, depth: number): boolean {
  if (/^$|^\/|\0/.test(target) || hidesSeparator(target)) return false;
  const [, up, down] = PLAIN_TARGET.exec(target) as RegExpExecArray;
  return up.split('..').length - 1 <= depth && !down.split('/').includes('..');
}

/** How many folders lie above an entry. */
export const depthOf = (name: string): number => name.split('/').length - 1;
