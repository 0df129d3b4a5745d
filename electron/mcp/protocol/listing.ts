import type { ServerFailure } from '../../../shared/inventory/inventory.ts';
import type { JsonObject } from '../../base/json.ts';

/** An entry's `oauth` block. */
export interface OAuthSettings {
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  /** Where the client has the browser return, which a configured client id is registered for. Port 0: any. */
  redirectUri?: string;
}

/** A shell command that prints a remote server's headers as JSON. */
export interface HeadersHelper {
  command: string;
  /** Laid over what a local server would inherit. */
  env: Record<string, string>;
  cwd: string;
  /** Where it fails, the client goes on with the entry's own headers. */
  optional?: boolean;
  /** An Authorization header of the entry's or of a sign-in wins over its own. */
  yields?: boolean;
}

/** How to reach a server, with its variables expanded. It holds secrets, and never leaves the engine. */
export type Launch =
  | {
      transport: 'stdio';
      command: string;
      args: string[];
      /** Laid over the environment that Tare runs in. */
      env: Record<string, string>;
      cwd: string;
    }
  | {
      /** `auto`: streamable HTTP, then SSE if the server turns that down. */
      transport: 'http' | 'sse' | 'auto' | 'ws';
      url: string;
      headers: Record<string, string>;
      /** False: the client never signs in to it. */
      oauth?: OAuthSettings | false;
      helper?: HeadersHelper;
      /** The proxy and certificate variables that the project's files set, so that trust covers them. */
      steering?: [name: string, value: string][];
    };

export type StdioLaunch = Extract<Launch, { transport: 'stdio' }>;
export type RemoteLaunch = Exclude<Launch, StdioLaunch>;

/** What a client tells a server about itself. Servers list different tools for different clients. */
export interface Handshake {
  clientInfo: { name: string; version: string; title?: string };
  capabilities: JsonObject;
  /** For a client whose request depends on whether there are any. */
  asksForResources?: boolean;
}

/** A tool just as the server sent it, with its keys in their order. Only the name has been checked. */
export type RawTool = JsonObject & { name: string };

export interface Listing {
  tools: RawTool[];
  /** How many of them were on the first page, where there were more. Some clients read no further. */
  firstPage?: number;
  /** How many came before an empty cursor, where more came after it. Some clients take that for the end. */
  beforeEmptyCursor?: number;
  /** It declares resources and has none. Known only for a handshake that asks. */
  noResources?: boolean;
  /** It has been seen to announce more tools after its first list. */
  grows?: boolean;
  instructions: string | null;
  capabilities: JsonObject;
  /** What a person should know about this list, such as that it may be incomplete. */
  warnings: string[];
  /** Milliseconds since 1970. */
  measuredAt: number;
}

export type ConnectResult =
  | { outcome: 'listed'; listing: Listing }
  /** `offered`: the refusal named the server's sign-in. */
  | { outcome: 'needs-sign-in'; offered?: boolean }
  | { outcome: 'cancelled' }
  | { outcome: 'failed'; failure: ServerFailure };

/** How the warning starts where a listing stopped before the server's last page. */
export const INCOMPLETE = 'The list may be incomplete';
