import type { Loading, Scope } from './inventory/inventory.ts';
import type { Share, Totals } from './totals/totals.ts';

/** The open client's servers, with the same tools off, as another client would send them with its own defaults. For the open client, as it does. */
export interface Comparison {
  client: string;
  version: string;
  title: string;
  /** Its model's, unless the person has chosen one. */
  counter: string;
  loading: Loading;
  /** One sentence on how it loads tools. */
  loadingNote: string;
  /** Its figures rest on its documentation alone. */
  unverified: boolean;
  /** Only servers that are on and have figures. What the client adds for having servers at all is in the totals alone. */
  servers: (Share & { name: string })[];
  totals: Totals;
  /** The scopes that a copy can go to, narrowest first. */
  scopes: Scope[];
  /** The servers that this client already has here. */
  present: string[];
}
