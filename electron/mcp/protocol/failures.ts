import { messageOf } from '../../base/errors.ts';
import { itemsOf, valueAt } from '../../base/json.ts';

export type FailureCode =
  | 'bad-entry'
  | 'not-found'
  | 'cannot-start'
  | 'exited'
  | 'helper'
  | 'credentials'
  | 'unreachable'
  | 'http-status'
  | 'redirected'
  | 'timeout'
  | 'downloading'
  | 'too-large'
  | 'too-many-tools'
  | 'too-deep'
  | 'protocol';

/** Why a server could not be listed. Its message gives the cause and the next step. */
export class ConnectFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly httpStatus?: number,
  ) {
    super(message);
  }
}

/** The most that Tare holds of one reply, and of a listing's pages together. Real lists are under a hundredth of it. */
export const MAX_REPLY_SIZE = 64 * 2 ** 20;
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
    `It sent more than ${MAX_REPLY_SIZE / 2 ** 20} MB, the most that Tare reads of a listing. Check that this is an MCP server, or set it to offer fewer tools.`,
  );

/** How far a connection has come, which is what a missed deadline has to report. */
export interface Stage {
  stage: 'starting' | 'connecting' | 'listing tools';
  /** The launcher that is still fetching the server. */
  downloader?: string;
  /** The pages of tools that have arrived. */
  pages?: number;
}

/** `setting` is given where the deadline is the client's own. */
export function timedOut(timeoutMs: number, reached: Stage, strayOutput: string[], setting?: string): ConnectFailure {
  const { stage, downloader, pages = 0 } = reached;
  const limit = `${timeoutMs / 1000} s`;
  const longer = setting
    ? `${setting}, or for this listing alone with tare list --connect --timeout`
    : 'tare list --connect --timeout';
  if (downloader) {
    return new ConnectFailure(
      'downloading',
      `${downloader} was still downloading it after ${limit}, so it has not started yet. Run its command once in a terminal to finish the download, then try again. If that stalls too, check the network.`,
    );
  }
  if (pages > 1) {
    return new ConnectFailure(
      'timeout',
      `Its list of tools had not ended after ${limit} and ${pages} pages. Allow longer with ${longer}, or tell its author if the pages never end.`,
    );
  }
  const advice =
    strayOutput.length > 0
      ? `Its stdout must carry only MCP messages, and logs belong on stderr. It printed:\n${strayOutput.join('\n')}`
      : `Check that it is not waiting for input or for another service. If it is only slow, allow longer with ${longer}.`;
  return new ConnectFailure('timeout', `It gave no answer within ${limit} while ${stage}. ${advice}`);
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

/** A refusal that says where the server's sign-in is described. */
export class SignInOffer extends ConnectFailure {}
