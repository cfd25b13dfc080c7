import { connectionFailed, type SocketyError } from '../errors.js';

type Dialled = 'connect' | 'secureConnect' | 'ws' | 'wss';

const RESETS: readonly (string | undefined)[] = [undefined, 'ECONNRESET', 'EPIPE'];
const NOT_TLS = /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|UNKNOWN_PROTOCOL|HTTP_REQUEST|wrong version number/;
const UNKNOWN_AUTHORITY = /UNABLE_TO_VERIFY_LEAF|UNABLE_TO_GET_ISSUER|SELF_SIGNED/;
const CLIENT_CERTIFICATE = /ALERT_(CERTIFICATE|BAD_CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE)/;

/** The error for a socket that ended before its connection was ready. `dialled` is how this end began it, if it did. */
export function socketFailure(
  cause: NodeJS.ErrnoException | undefined,
  dialled: Dialled | null,
  heardPeer: boolean,
): SocketyError {
  const hint = heardPeer ? null : likelyCause(cause, dialled);
  return connectionFailed(`${summarise(cause)}${hint === null ? '' : `. ${hint}`}`, cause);
}

function summarise(cause: (Error & { reason?: string }) | undefined): string {
  if (cause !== undefined && 'errors' in cause) return (cause as AggregateError).errors.map(summarise).join('; ');
  // OpenSSL's `message` is a line of its source code; `reason` is the readable part.
  return cause === undefined
    ? 'the peer closed it'
    : (cause.reason ?? cause.message).trim().replace(/list:$/, 'list, which is empty');
}

function likelyCause(cause: NodeJS.ErrnoException | undefined, dialled: Dialled | null): string | null {
  if (NOT_TLS.test(`${cause?.code} ${cause?.message}`)) {
    if (dialled === null) return 'The client does not speak TLS';
    return `The server does not speak TLS: use ${dialled === 'wss' ? 'a ws:// URL' : 'connect()'}`;
  }
  if (UNKNOWN_AUTHORITY.test(cause?.code ?? '')) return 'To trust its authority, give that certificate as ca';
  const reset = RESETS.includes(cause?.code);
  if (dialled === 'ws' && reset) return 'The server said nothing: it may need a wss:// URL';
  if (dialled === 'connect' && reset)
    return 'The server said nothing: it may be out of file descriptors, or use TLS and so need secureConnect()';
  if ((dialled === 'secureConnect' || dialled === 'wss') && (reset || CLIENT_CERTIFICATE.test(cause?.code ?? ''))) {
    return 'The server may require a client certificate or have refused this one, or it may be out of file descriptors, or not speak TLS';
  }
  return null;
}
