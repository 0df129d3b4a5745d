// OpenCode 2's `policies`, and how they stop and start servers. Release 1 passes over them.
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../kit/client.ts';
import type { Layer } from '../kit/config/layers.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import { type Config, fileFor } from './config.ts';

export interface Policy extends Rule {
  action: 'mcp.use' | 'tool.use';
  /** The servers or calls that it matches, with `*` and `?` as wildcards. */
  pattern: string;
  denies: boolean;
  /** The array that holds `item`. */
  path: string[];
  item: unknown;
}

const PATHS = [['experimental', 'policies'], ['policies']];

export function policiesIn({ file, scope, value }: Layer): Policy[] {
  return PATHS.flatMap((path) =>
    itemsOf(valueAt(value, ...path)).flatMap((item): Policy[] => {
      const [action, resource, effect] = ['action', 'resource', 'effect'].map((key) => valueAt(item, key));
      if (!isString(resource) || (effect !== 'allow' && effect !== 'deny')) return [];
      const pattern =
        action === 'mcp.use' || action === 'tool.use'
          ? resource
          : action === 'integration.use' && /^mcp:(.*)/s.exec(resource)?.[1];
      const text = `${path.join('.')}: ${JSON.stringify(item)}`;
      const kind = action === 'tool.use' ? action : 'mcp.use';
      return isString(pattern)
        ? [{ file, scope, text, action: kind, pattern, denies: effect === 'deny', path, item }]
        : [];
    }),
  );
}

/** The last that matches decides. Unlike any other key, the user's file beats the project's. */
export const policiesFor = ({ major, layers }: Config, action: Policy['action']): Policy[] =>
  major === 1
    ? []
    : layers
        .toReversed()
        .flatMap(policiesIn)
        .filter((policy) => policy.action === action);

export const policiesOn = (config: Config, server: string): Policy[] =>
  policiesFor(config, 'mcp.use').filter(({ pattern }) => matchesGlob(pattern, server, true));

const adding = (file: string, resource: string, effect: 'allow' | 'deny'): FileEdit => ({
  file,
  op: 'add',
  path: ['policies'],
  value: { action: 'mcp.use', resource, effect },
});

const dropping = ({ file, path, item }: Policy): FileEdit => ({ file, op: 'drop', path, value: item });

/** Stops a server that another file defines, with no copy of its entry. */
export function stoppingCandidates(
  config: Config,
  server: string,
  { scope, ownershipOf }: EditContext,
): CandidateEdit[] {
  const own = policiesOn(config, server).filter(
    (policy) => !policy.denies && policy.scope === scope && ownershipOf(policy.file).item(policy.path, policy.item),
  );
  const released = own.length > 0 ? [{ edits: own.map(dropping) }] : [];
  return [...released, { edits: [...own.map(dropping), adding(fileFor(config, scope), server, 'deny')] }];
}

/** Lifts the policies that stop a server. A wildcard stays for the others, with an exception after it. */
export function startingCandidate(config: Config, server: string): CandidateEdit {
  const all = policiesOn(config, server);
  const denies = all.slice(all.findLastIndex((policy) => !policy.denies) + 1);
  const wildcard = denies.findLastIndex(({ pattern }) => pattern !== server);
  const changed = denies.slice(Math.max(wildcard, 0)).filter(isEditable);
  const edits = changed.map((policy) =>
    policy.pattern === server ? dropping(policy) : adding(policy.file, server, 'allow'),
  );
  return { edits, touches: changed };
}
