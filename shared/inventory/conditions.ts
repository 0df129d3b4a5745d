import type { Condition } from './inventory.ts';

export interface Facts {
  toolsOn: Pick<ReadonlySet<string>, 'has'>;
  serversStarted: ReadonlySet<string>;
  serversWithToolsOn: ReadonlySet<string | null>;
  anyDeferrable: boolean;
  deferrableBulk: number;
  deferring: boolean;
}

export function holds(condition: Condition, facts: Facts): boolean {
  switch (condition.kind) {
    case 'tool-on':
      return facts.toolsOn.has(condition.id);
    case 'server-started':
      return facts.serversStarted.has(condition.server);
    case 'any-tool-on':
      return facts.serversWithToolsOn.has(condition.server);
    case 'any-deferrable':
      return facts.anyDeferrable && facts.deferrableBulk >= (condition.bulk ?? 0);
    case 'deferring':
      return facts.deferring;
    case 'not':
      return !holds(condition.of, facts);
    case 'all':
      return condition.of.every((part) => holds(part, facts));
    case 'any':
      return condition.of.some((part) => holds(part, facts));
  }
}
