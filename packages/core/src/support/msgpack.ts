import { Packr } from 'msgpackr';

// Stateless, so that any MessagePack library reads the output. `moreTypes` keeps a Set or a typed array what it is.
const packr = new Packr({ useRecords: false, structuredClone: false, variableMapSize: true, moreTypes: true });

export function encodeMsgpack(value: unknown): Buffer {
  return packr.pack(value);
}

export function decodeMsgpack(bytes: Buffer): unknown {
  return packr.unpack(bytes);
}
