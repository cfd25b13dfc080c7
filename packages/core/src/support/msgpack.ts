import { C1, Packr } from 'msgpackr';

// Stateless, so that any MessagePack library reads the output. `moreTypes` keeps a Set or a typed array what it is.
const packr = new Packr({
  useRecords: false,
  structuredClone: false,
  variableMapSize: true,
  moreTypes: true,
  writeFunction() {
    throw new TypeError('A function cannot be sent');
  },
});

export function encodeMsgpack(value: unknown): Buffer {
  return packr.pack(value);
}

export function decodeMsgpack(bytes: Buffer): unknown {
  const value: unknown = packr.unpack(bytes);
  if (value === C1) throw new TypeError('No value begins with the byte 0xc1');
  return value;
}
