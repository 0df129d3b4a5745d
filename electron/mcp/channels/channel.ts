import type { Transport } from '@modelcontextprotocol/client';
import type { ConnectFailure } from '../protocol/failures.ts';

/** Reports a failure that no single request would see, such as the server's exit. */
export type Fail = (failure: ConnectFailure) => void;

/** One attempt's way to a server. Closing its transport stops all that it started. */
export interface Channel {
  transport: Transport;
  /** The first lines on the server's stdout that were not MCP. */
  strayOutput?(): string[];
  /** The last lines on the server's stderr. */
  stderr?(): string[];
  /** Tells the server that Tare is done, without waiting long. Never rejects. */
  signOff?(): Promise<void>;
}
