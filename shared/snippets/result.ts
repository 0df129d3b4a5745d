import type { EntrySettings } from '../base/entry-settings.ts';
import type { ServerSpec } from '../base/server-spec.ts';
import type { Scope } from '../inventory/inventory.ts';

export interface PastedServer {
  /** Empty for a bare entry. */
  name: string;
  spec: ServerSpec;
  settings?: EntrySettings;
  /** What the snippet says of each input that VS Code would ask for, by its id. */
  prompts?: Record<string, string>;
  /** Where the snippet asks for one. */
  scope?: Scope;
  /** Its keys and flags for which a spec has no place. */
  leftOut: string[];
}

/** The message never quotes a value, since any may be a secret. */
export class SnippetError extends Error {
  /** Where in the pasted text. */
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}
