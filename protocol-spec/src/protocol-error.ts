/** The peer's bytes break the protocol or a limit. The connection cannot go on. */
export class ProtocolError extends Error {
  constructor(
    message: string,
    readonly code: 'PROTOCOL_ERROR' | 'LIMIT_EXCEEDED' = 'PROTOCOL_ERROR',
  ) {
    super(message);
  }
}

ProtocolError.prototype.name = 'ProtocolError';

export function hex(byte: number): string {
  return `0x${byte.toString(16).padStart(2, '0')}`;
}
