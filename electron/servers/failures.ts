import { messageOf } from '../errors.ts';
import { itemsOf, valueAt } from '../json.ts';

export type FailureCode =
  | 'bad-entry'
  | 'not-found'
  | 'cannot-start'
  | 'exited'
  | 'unreachable'
  | 'http-status'
  | 'redirected'
  | 'timeout'
  | 'too-large'
  | 'protocol';

/** Why a server could not be listed. Its message gives the cause and the next step. */
export class ConnectFailure extends Error {
  readonly code: FailureCode;
  readonly httpStatus: number | undefined;

  constructor(code: FailureCode, message: string, httpStatus?: number) {
    super(message);
    this.code = code;
    this.httpStatus = httpStatus;
  }
}

/** The most that Tare holds of one reply. The largest real tool lists are a hundredth of this. */
export const MAX_REPLY_SIZE = 32 * 2 ** 20;
export const MAX_EXCERPT_LENGTH = 500;

/** Shortens a server's text between words: half a secret would get past the masking that follows. */
export function excerptOf(text: string): string {
  if (text.length <= MAX_EXCERPT_LENGTH) return text;
  const lastSpace = text.lastIndexOf(' ', MAX_EXCERPT_LENGTH);
  return `${text.slice(0, Math.max(lastSpace, 0))} …`;
}

export const tooLarge = (): ConnectFailure =>
  new ConnectFailure(
    'too-large',
    `It sent more than ${MAX_REPLY_SIZE / 2 ** 20} MB in one reply. Check that this is an MCP server.`,
  );

export function timedOut(timeoutMs: number, stage: string, strayOutput: string[]): ConnectFailure {
  const cause = `It gave no answer within ${timeoutMs / 1000} s while ${stage}.`;
  const advice =
    strayOutput.length > 0
      ? `Its stdout must carry only MCP messages, and logs belong on stderr. It printed:\n${strayOutput.join('\n')}`
      : 'Try again, since a first start may download packages, or check that it is not waiting for input.';
  return new ConnectFailure('timeout', `${cause} ${advice}`);
}

/** A failed validation lists its issues as pages of JSON. The first says enough. */
function causeOf(error: unknown): string {
  const [issue] = itemsOf(valueAt(error, 'issues'));
  if (!issue) return messageOf(error);
  const place = itemsOf(valueAt(issue, 'path')).join('.');
  return place ? `${place}: ${valueAt(issue, 'message')}` : 'not a JSON-RPC message';
}

export const protocolFailure = (error: unknown, stage: string): ConnectFailure =>
  new ConnectFailure(
    'protocol',
    `Its answer while ${stage} was not usable (${excerptOf(causeOf(error))}). Check that this is an MCP server, and that it is up to date.`,
  );
