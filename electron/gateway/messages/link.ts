import type { Line, Pausable } from './lines.ts';
import type { Message } from './message.ts';

export interface LinkListener {
  onLine(line: Line): void;
  /** In place of `onLine`, where the link has had to parse it already. */
  onMessage(message: Message): void;
  /** The server has ended, or never started. `cause` is one or more sentences, and holds no secret. */
  onGone(cause: string): void;
}

/** The way to the server behind the gateway. */
export interface Link extends Pausable {
  /** Nothing is heard of the server until this is called. */
  listen(listener: LinkListener): void;
  send(line: Line): void;
  /** Resolves once the server is gone. It has `patienceMs` to finish by itself. */
  end(patienceMs: number): Promise<void>;
}

/** For a server that cannot be started or reached at all. */
export const deadLink = (cause: string): Link => ({
  listen: ({ onGone }) => onGone(cause),
  send(): void {},
  pause(): void {},
  resume(): void {},
  async end(): Promise<void> {},
});
