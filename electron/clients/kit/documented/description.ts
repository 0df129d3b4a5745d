import type { SettingKey } from '../../../../shared/base/entry-settings.ts';
import type { Inventory, Source, ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { Handshake } from '../../../mcp/protocol/listing.ts';
import type { Client, Site, Verdict } from '../client.ts';

export interface ServerFile extends Source {
  scope: 'project' | 'user';
  /** The key that holds the servers. */
  key: string;
  /** Other clients' file, with `${NAME}` for a variable. Tare reads it for this client, and never writes it. */
  borrowed?: boolean;
  /** The borrowed file is that of its maker's other program: it has this client's placeholders, and may hold comments. */
  kindred?: boolean;
}

/** What the client's files say about single tools, beside its switches. */
export interface Approvals {
  autonomyOf(tool: ToolRef, entry: JsonObject): Pick<Verdict, 'autonomy' | 'byHints'>;
}

/** What a client that Tare cannot run does, by its documentation. */
export interface Description {
  id: string;
  title: string;
  /** Strongest first. A new entry goes to the first of its scope that exists, else to the last. */
  files(site: Site): ServerFile[];
  /** What it makes of comments and trailing commas. */
  comments: 'allowed' | 'rejected' | 'unknown';
  /** What it fills in for `${…}`. A name that ends in a colon takes an argument. */
  placeholders: readonly string[];
  /** The keys for a remote server's address, the usual one first. None: it takes no remote entry. */
  urlKeys: readonly string[];
  /** An entry's `type`, by transport. */
  types?: { stdio: string; http?: string; sse: string };
  /** Which of these keys of an entry it knows. */
  keys: readonly ('cwd' | 'envFile' | 'disabled' | 'disabledTools')[];
  signInKeys?: readonly SettingKey[];
  /** Where it has the browser return, and so the address that an entry's client id is registered for. */
  redirectUri?: string;
  startsIn: 'project' | 'home';
  /** The only variables that a server inherits. By default, all. */
  inherits?: readonly string[];
  /** It reads a leading `~` in the command, an argument or a path. */
  expandsHome?: boolean;
  /** An entry's PATH goes after the inherited one, and not in its place. */
  appendsPath?: boolean;
  /** See `Setup`. */
  misquotesBatchFiles?: boolean;
  handshake: Handshake;
  otherName?: Client['otherName'];
  wireName?(tool: ToolRef): string;
  /** Why it leaves this tool out, if so. */
  dropped?(tool: ToolRef): string | undefined;
  /** Models to choose from, where the model decides how it loads tools. */
  models?: string[];
  loading(model: string | null): { loading: 'eager' | 'names'; loadingNote: string };
  /** A tool that is not loaded is listed by its `wireName`, and not by its own. */
  listsWireNames?: boolean;
  toolLimit?: Inventory['toolLimit'];
  takesEffect: string;
  beforeWriting?: string;
  /** Why Tare cannot read all its rules, as a clause. By default, since its own switches lie in no file. */
  rulesUnseen?: string;
  approvals?(site: Site): Approvals;
  /** How Tare arrives at Runs and Asks for it, in a sentence. */
  approvalNote: string;
}
