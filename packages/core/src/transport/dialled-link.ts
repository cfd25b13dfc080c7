import type { Socket } from 'node:net';
import type { SocketyError } from '../errors.js';
import { socketFailure } from './socket-failure.js';
import { SocketLink } from './socket-link.js';

/** Long enough for a SYN to be sent again twice, in milliseconds. */
const PATIENT_ATTEMPT = 4000;

/** The link of a client, from before its socket is connected. */
export class DialledLink extends SocketLink {
  private patient = false;

  /** `open` dials, with these options of Node's on top of its own. */
  constructor(
    private readonly open: (options: object) => Socket,
    private readonly secure: boolean,
    private readonly target: string,
  ) {
    super(open({}));
  }

  override get address(): string {
    return this.target;
  }

  /** Node gives each address of a name a quarter of a second, which one lost SYN takes. So those get a second round. */
  override onLost(cause: Error | undefined): void {
    const errors = (cause as AggregateError | undefined)?.errors as NodeJS.ErrnoException[] | undefined;
    if (this.patient || this.connection.state === 'closed' || !errors?.some(({ code }) => code === 'ETIMEDOUT'))
      super.onLost(cause);
    else {
      this.patient = true;
      this.replace(this.open({ autoSelectFamilyAttemptTimeout: PATIENT_ATTEMPT }));
      this.begin();
    }
  }

  protected override begin(): void {
    this.socket.once(this.secure ? 'secureConnect' : 'connect', () => super.begin());
  }

  protected override failureToOpen(cause: Error | undefined, heardPeer: boolean): SocketyError {
    return socketFailure(cause, this.secure ? 'secureConnect' : 'connect', heardPeer);
  }
}
