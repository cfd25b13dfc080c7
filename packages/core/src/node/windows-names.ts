const FAULTS: readonly [RegExp, string][] = [
  [/^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i, 'Windows takes it for a device'],
  [/:/, 'Windows takes what follows a colon for a hidden stream'],
  [/[<>"|?*]|[^ -\uffff]/, 'Windows allows no control character and none of < > " | ? * in a name'],
  [/[. ]$/, 'Windows drops a dot or a space at the end of a name'],
];

/** Why this system would not save a relative path as an ordinary file of that name, or null if it would. */
export function localNameFault(name: string): string | null {
  if (process.platform !== 'win32') return null;
  const steps = name.split(/[\\/]/).filter((step) => step !== '.');
  return FAULTS.find(([rule]) => steps.some((step) => rule.test(step)))?.[1] ?? null;
}
