// OpenCode 2's policies on `tool.use`. They take nothing out of a request: each call is held against them as
// `NAME:ARGUMENT`, after the permissions, and the last that matches may refuse it.
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import type { Config } from './config.ts';
import { type Policy, policiesFor } from './policies.ts';

/** The built-ins that ask for no permission under their own name, so that no policy on it is consulted. */
const UNCHECKED = /^(?:execute$|opencode_(?:models|session_|worktree_))/;

/** Whether a pattern matches a built-in's call with some argument. */
function mayMatch(pattern: string, name: string): boolean {
  const head = `${name}:`;
  return [...pattern].some((_character, at) => matchesGlob(pattern.slice(0, at + 1), head, true));
}

export class ToolPolicies {
  private readonly all: Policy[];

  constructor(config: Config) {
    this.all = policiesFor(config, 'tool.use');
  }

  /** Those that may meet a call. `name` is the tool's rule name, and an MCP tool's argument is always `*`. */
  on({ server }: ToolRef, name: string): Policy[] {
    if (server !== null) return this.all.filter(({ pattern }) => matchesGlob(pattern, `${name}:*`, true));
    return UNCHECKED.test(name) ? [] : this.all.filter(({ pattern }) => mayMatch(pattern, name));
  }

  /** The one that refuses every call of a tool. */
  refusing(tool: ToolRef, name: string): Policy | undefined {
    const meetsAll = ({ pattern }: Policy): boolean =>
      tool.server !== null || (pattern.endsWith('*') && matchesGlob(pattern, `${name}:`, true));
    const deciding = this.on(tool, name).findLast((policy) => !policy.denies || meetsAll(policy));
    return deciding?.denies ? deciding : undefined;
  }
}
