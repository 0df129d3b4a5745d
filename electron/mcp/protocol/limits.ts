import { formatCount } from '../../../shared/inventory/format.ts';
import { MAX_DEPTH } from '../../base/json.ts';
import { ConnectFailure } from './failures.ts';

/** The longest delay that a timer takes. As the SDK's timeout, it leaves the deadline to the caller. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;
export const MAX_TOOLS = 20_000;

export const tooManyTools = (): ConnectFailure =>
  new ConnectFailure(
    'too-many-tools',
    `It lists more than ${formatCount(MAX_TOOLS)} tools, the most that Tare reads from a server. Set it to offer fewer, or tell its author if its pages never end.`,
  );

export const tooDeep = (what: string): ConnectFailure =>
  new ConnectFailure(
    'too-deep',
    `${what} is nested more than ${MAX_DEPTH} levels deep, the most that Tare reads. Tell the server's author.`,
  );
