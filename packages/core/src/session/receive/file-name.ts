import { type FileEntry, MAX_NAME_SIZE } from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';

// Judged by the rules of POSIX and Windows together, so that a name is safe on whichever the receiver runs.
const FAULTS: readonly [RegExp, string][] = [
  [/^$/, 'it is empty'],
  [/\0/, 'it holds a NUL'],
  [/^(?:[\\/]|[a-z]:)/i, 'it is an absolute path or names a drive'],
  [/(?:^|[\\/])\.\.[. ]*(?:[\\/]|$)/, 'it climbs out of its folder'],
  [/(?:^|[\\/])\.?$/, 'it names a folder'],
];

/** Null if `join(folder, name)` is a file inside the folder. */
export function fileNameFault(name: string): SocketyError | null {
  const fault =
    Buffer.byteLength(name) > MAX_NAME_SIZE ? 'it is too long' : FAULTS.find(([rule]) => rule.test(name))?.[1];
  if (fault === undefined) return null;
  const shown = JSON.stringify(name.slice(0, 200));
  return new SocketyError('BAD_FILE_NAME', `The file name ${shown} is refused: ${fault}`);
}

export function firstFileNameFault(files: readonly FileEntry[]): SocketyError | null {
  for (const { name } of files) {
    const fault = fileNameFault(name);
    if (fault !== null) return fault;
  }
  return null;
}
