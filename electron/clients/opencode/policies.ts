// OpenCode 2's `policies`, and how they stop and start servers. Release 1 passes over them.
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../kit/client.ts';
import type { Layer } from '../kit/config/layers.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import { type Config, fileFor } from './config.ts';

const ACTIONS = ['mcp.use', 'tool.use', 'skill.use', 'plugin.use'] as const;

type Action = (typeof ACTIONS)[number];

export interface Policy extends Rule {
  action: Action;
  /** The servers, calls, skills or plugins that it matches, with `*` and `?` as wildcards. */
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
      const older = action === 'integration.use' && /^(mcp|skill|plugin):(.*)/s.exec(resource);
      const kind = ACTIONS.find((known) => known === (older ? `${older[1]}.use` : action));
      const pattern = older ? older[2] : resource;
      const text = `${path.join('.')}: ${JSON.stringify(item)}`;
      return kind && isString(pattern)
        ? [{ file, scope, text, action: kind, pattern, denies: effect === 'deny', path, item }]
        : [];
    }),
  );
}

/** The last that matches decides. Unlike any other key, the user's file beats the project's. */
export const policiesFor = ({ major, layers }: Config, action: Action): Policy[] =>
  major === 1
    ? []
    : layers
        .toReversed()
        .flatMap(policiesIn)
        .filter((policy) => policy.action === action);

export const policiesOn = (config: Config, name: string, action: Action = 'mcp.use'): Policy[] =>
  policiesFor(config, action).filter(({ pattern }) => matchesGlob(pattern, name, true));

export const adding = (file: string, action: Action, resource: string, effect: 'allow' | 'deny'): FileEdit => ({
  file,
  op: 'add',
  path: ['policies'],
  value: { action, resource, effect },
});

export const dropping = ({ file, path, item }: Policy): FileEdit => ({ file, op: 'drop', path, value: item });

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
  return [...released, { edits: [...own.map(dropping), adding(fileFor(config, scope), 'mcp.use', server, 'deny')] }];
}

/** Lifts the policies that stop a server or a skill. A wildcard stays for the others, with an exception after it. */
export function startingCandidate(config: Config, name: string, action: Action = 'mcp.use'): CandidateEdit {
  const all = policiesOn(config, name, action);
  const denies = all.slice(all.findLastIndex((policy) => !policy.denies) + 1);
  const wildcard = denies.findLastIndex(({ pattern }) => pattern !== name);
  const changed = denies.slice(Math.max(wildcard, 0)).filter(isEditable);
  const edits = changed.map((policy) =>
    policy.pattern === name ? dropping(policy) : adding(policy.file, action, name, 'allow'),
  );
  return { edits, touches: changed };
}
