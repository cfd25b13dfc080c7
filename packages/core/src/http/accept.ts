/** How much a client wants a type: by its weight, then by how exactly it is named, then by how early. */
type Rank = readonly [weight: number, exactness: number, earliness: number];

const UNNAMED: Rank = [0, 0, 0];
/** `q=0` forbids a type, which is worse than leaving it out. */
const FORBIDDEN: Rank = [-1, 0, 0];

/** As in RFC 9110, the range that names a type most exactly gives its weight. */
function rankOf(type: string, ranges: readonly string[][]): Rank {
  for (const [looseness, name] of [type, 'application/*', '*/*'].entries()) {
    const at = ranges.findIndex(([range]) => range === name);
    if (at < 0) continue;
    const weight = Number(ranges[at].find((parameter) => parameter.startsWith('q='))?.slice(2) ?? 1);
    return weight > 0 ? [weight, -looseness, -at] : FORBIDDEN;
  }
  return UNNAMED;
}

/** Whether an `Accept` header prefers bytes to JSON. Undefined if it has no preference. */
export function prefersBytes(accept: string | undefined): boolean | undefined {
  if (accept === undefined || accept === '*/*') return undefined;
  const ranges = accept
    .toLowerCase()
    .split(',')
    .map((range) => range.split(';').map((piece) => piece.trim()));
  const bytes = rankOf('application/octet-stream', ranges);
  const json = rankOf('application/json', ranges);
  const first = bytes.findIndex((value, i) => value !== json[i]);
  return first < 0 ? undefined : bytes[first] > json[first];
}
