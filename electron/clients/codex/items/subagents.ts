// The roles stand in a parameter of spawn_agent, which is there only once a person has a role of their own.

import { lazy } from '../../../base/collections.ts';
import type { Size } from '../../../base/counters/counter.ts';
import { inJson } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { verdictOf } from '../rules.ts';
import { type Role, readRoles } from './roles.ts';
import { type Shipped, shippedFor } from './shipped.ts';

const NO_SETTING = 'Codex has no setting for one role';
const ALL_OFF = 'switching off the built-in spawn_agent removes them all';

type Parts = (string | Size)[];

function wordingOf({ name, description, model, effort }: Role, { roles }: Shipped): Parts {
  const lock = model && effort ? 'both' : model ? 'model' : effort ? 'effort' : undefined;
  const locked = lock && roles ? [roles.locks[lock], model ?? '', effort ?? ''] : [];
  return [inJson(`\n${name}: {\n${description ?? ''}\n}`), ...locked];
}

export function subagentItems(config: Config): {
  provider: ItemProvider;
  growthOf(builtin: string, model: string | null): Parts;
} {
  const found = lazy(() => readRoles(config));

  function listedWith(shipped: Shipped): { item: DeclaredItem; parts: Parts }[] {
    const { roles } = found();
    const own = roles.map((role) => {
      const { name, description, source } = role;
      const parts = wordingOf(role, shipped);
      const fixed = `${NO_SETTING}. Taking it out of ${source.file} removes it, and ${ALL_OFF}`;
      return { item: { name, summary: description ?? '', source, fixed, text: description && parts }, parts };
    });
    const fixed = `${NO_SETTING}. It is listed while you have a role of your own, and ${ALL_OFF}`;
    const builtin = (own.length > 0 ? (shipped.roles?.builtin ?? []) : [])
      .filter(({ name }) => !roles.some((role) => role.name === name))
      .map(({ name, ...size }) => ({
        item: { name, summary: 'Comes with Codex', source: null, fixed, text: size },
        parts: [size],
      }));
    return [...own, ...builtin];
  }

  function list({ model }: Parameters<ItemProvider['list']>[0]): ItemListing {
    const shipped = shippedFor(model);
    const tool = shipped.roles?.tool;
    const items = listedWith(shipped).map(({ item, parts }): DeclaredItem => {
      if (!tool) return { ...item, sent: '', later: { when: 'when the model looks up spawn_agent' } };
      if (verdictOf(config.layers, { server: null, name: tool }).offBy)
        return { ...item, sent: '', reduced: 'spawn_agent is off' };
      return { ...item, inTool: { name: tool, text: parts } };
    });
    return { items, problems: found().problems };
  }

  return {
    provider: { kind: 'subagent', list, offBy: () => null },
    growthOf(builtin, model): Parts {
      const shipped = shippedFor(model);
      if (shipped.roles?.tool !== builtin || found().roles.length === 0) return [];
      return [shipped.roles.frame, ...listedWith(shipped).flatMap(({ parts }) => parts)];
    },
  };
}
