// Why `group` and `search` leave tools their names, in words.
import { formatList } from '../../../shared/inventory/format.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import type { SlimMode } from '../../../shared/inventory/slim-settings.ts';
import { lazy } from '../../base/collections.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import { foreseenDoubt, type Reading } from '../../clients/kit/slim/doubt.ts';
import { everyRuleOn, toolRulesOf } from '../../clients/kit/slim/rules.ts';

const doubtOf = (reading: Reading, entry: ServerEntry): string | undefined =>
  reading.setup.rulesUnseen() ?? foreseenDoubt(reading, entry);

/** For the review and the card, in a mode that hides names. */
export function namingNotes(reading: Reading, entry: ServerEntry, mode: SlimMode, tools: readonly ToolRef[]): string[] {
  const doubt = doubtOf(reading, entry);
  if (doubt !== undefined) return [`Its tools keep their names, as in brief, since ${doubt}.`];
  const own = [anyToolOf(entry.name), ...tools.filter(({ server }) => server === entry.name)];
  const hooks = new Set(own.flatMap((tool) => everyRuleOn(reading.setup, tool).flatMap(({ hookIn }) => hookIn ?? [])));
  return [
    ...(hooks.size > 0
      ? [
          `A hook in ${formatList([...hooks])} may go by a tool's name, so each tool that it covers keeps it, as in brief.`,
        ]
      : []),
    `The mode ${mode} hides the tools' names, so it cannot see a rule that lies in no file, such as a flag on the client's command line.`,
  ];
}

/** For each tool, in a few words. Undefined where no rule stands in the way. */
export function whyNameStays(reading: Reading, server: string): (name: string) => string | undefined {
  const { setup } = reading;
  const entry = setup.servers.find(({ name }) => name === server);
  const inDoubt = lazy(() => entry !== undefined && doubtOf(reading, entry) !== undefined);
  const rules = toolRulesOf(setup, server);
  return (name) => {
    if (inDoubt()) return 'not all rules are known';
    if (rules.isCalledByHook?.(name)) return 'a hook calls it';
    if (everyRuleOn(setup, { server, name }).some(({ hookIn }) => hookIn)) return 'a hook covers it';
    return rules.isPlain(name) ? undefined : 'a rule names it';
  };
}
