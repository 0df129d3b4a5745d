import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { firstBy } from '../../../base/collections.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { CandidateEdit, FileEdit, ItemProvider } from '../../kit/client.ts';
import { ruleOf, sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type AgentFile, agentFiles, toolsIn } from '../agent-files.ts';
import { settingsFile } from '../config.ts';
import { DENY, reachesAsFar } from '../edit.ts';
import { itemFilesOf } from '../holders.ts';
import { knownPlugins, loadedPlugins } from '../plugins.ts';
import type { PermissionRule } from '../rules.ts';
import { type ItemContext, parentOf, withoutTool } from './context.ts';
import { memoryOffBy } from './memory.ts';

const FOR_MEMORY = ['Write', 'Edit', 'Read'];

function toolsOf(settings: JsonObject, hasMemory: boolean): string {
  const [named, denied] = [toolsIn(settings.tools), toolsIn(settings.disallowedTools)];
  const added = hasMemory && settings.memory && settings.tools !== undefined ? FOR_MEMORY : [];
  const given = named.includes('*') ? [] : [...named, ...added.filter((tool) => !named.includes(tool))];
  if (given.length > 0) return given.filter((tool) => !denied.includes(tool)).join(', ') || 'None';
  return denied.length > 0 ? `All tools except ${denied.join(', ')}` : 'All tools';
}

function itemOf(agent: AgentFile, hasMemory: boolean): DeclaredItem {
  const { name, plugin, settings } = agent;
  const description = agent.description?.replaceAll('\\n', '\n');
  return {
    name,
    summary: description ?? '',
    source: sourceOf(agent),
    parent: parentOf(plugin),
    fixed: /[()]/.test(name) ? 'No rule can name a subagent with a bracket in its name. Rename it' : undefined,
    text: description === undefined ? null : `- ${name}: ${description} (Tools: ${toolsOf(settings, hasMemory)})\n`,
  };
}

export function subagentItems(context: ItemContext): ItemProvider {
  const { config, rules } = context;
  const denials = (name: string): PermissionRule[] =>
    ['Agent', 'Task'].flatMap((tool) => rules.deny.byArgument.get(`${tool}(${name})`) ?? []);
  const offBy = (name: string): Rule | null => denials(name).map(ruleOf)[0] ?? null;
  return {
    kind: 'subagent',
    list({ model }): ItemListing {
      const [files, shipped] = [itemFilesOf(config.site), context.shipped(model)];
      const hasMemory = !memoryOffBy(context);
      const builtIn = shipped.subagents.map(
        ({ name, ...text }): DeclaredItem => ({ name, summary: 'Comes with Claude Code', source: null, text }),
      );
      const own = agentFiles(config, files, knownPlugins(config)).map((agent) => itemOf(agent, hasMemory));
      const all = [...firstBy([...own, ...builtIn], ({ name }) => name).values()];
      const idle = withoutTool(context, 'Agent');
      const isSent = ({ name, parent }: DeclaredItem): boolean =>
        !offBy(name) && (!parent || loadedPlugins(config).some(({ id }) => id === parent.name));
      return {
        items: idle ? all.map((item) => ({ ...item, ...idle })) : all,
        frame: !idle && all.some(isSent) ? shipped.text('subagentsFrame') : undefined,
        problems: files.problems,
      };
    },
    offBy,
    candidates({ name, enabled }, { scope }): CandidateEdit[] | string {
      const denies = denials(name);
      if (enabled) {
        const edits = denies.map(({ file, text }): FileEdit => ({ file, op: 'drop', path: DENY, value: text }));
        return [{ edits, touches: denies }];
      }
      if (denies.some((rule) => reachesAsFar(rule, scope))) return [{ edits: [] }];
      if (rules.managedOnly) return `${rules.managedOnly.file} allows only its own rules. Ask whoever administers it.`;
      return [{ edits: [{ file: settingsFile(config, scope), op: 'add', path: DENY, value: `Agent(${name})` }] }];
    },
  };
}
