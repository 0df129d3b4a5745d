import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { firstBy } from '../../../base/collections.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { type KeySwitch, offByKey } from '../../kit/items/key-switch.ts';
import type { Config } from '../config.ts';
import { variantOf } from '../models.ts';
import type { Rules } from '../rules.ts';
import { type Agent, agentsIn } from './agent-files.ts';
import { flagAt, keyCandidates } from './key-switch.ts';
import { inExtensions, inHome, inProject } from './places.ts';
import { shipped, shippedNames } from './shipped.ts';
import { subagentEntry } from './wording.ts';

export const BROWSER = 'browser_agent';

const keyOf = (name: string): KeySwitch => flagAt('agents', 'overrides', name, 'enabled');

function itemOf({ name, description, file, scope, parent, isWaiting }: Agent, model: string | null): DeclaredItem {
  return {
    name,
    summary: description ?? '',
    source: { file, scope },
    parent,
    text: description === null ? null : subagentEntry(variantOf(model), name, description),
    ...(isWaiting && { sent: '', reduced: 'not yet acknowledged' }),
  };
}

export function subagents(config: Config, rules: Rules): ItemProvider {
  const settings = { settings: config.layers };
  const noListing = (): Rule | null =>
    offByKey(settings, flagAt('experimental', 'enableAgents')) ??
    rules.verdict({ server: null, name: 'invoke_agent' }).offBy;
  const offBy = (name: string): Rule | null => noListing() ?? offByKey(settings, keyOf(name));
  const isLoaded = ({ parent, sent }: DeclaredItem): boolean =>
    sent !== '' && (!parent || config.extensions.some(({ name }) => name === parent.name));

  return {
    kind: 'subagent',
    offBy,
    list({ model }): ItemListing {
      const files = new ItemFiles(config.site);
      const places = [
        ...[inProject, inHome].flatMap((at) => at(config, '.gemini', 'agents')),
        ...(['on', 'off'] as const).flatMap((state) => inExtensions(config, state, 'agents')),
      ];
      const builtIn = { summary: 'Comes with Gemini CLI', source: null };
      const found: DeclaredItem[] = [
        ...shippedNames('subagent').map((name) => ({ ...builtIn, name, text: shipped(model, `subagent:${name}`) })),
        ...(setting(config.layers, ...keyOf(BROWSER).path) === undefined
          ? []
          : [{ ...builtIn, name: BROWSER, text: null }]),
        ...places.flatMap((place) => agentsIn(config, files, place)).map((agent) => itemOf(agent, model)),
      ];
      // Of two with one name, the first that loads counts.
      const items = [...firstBy([...found.filter(isLoaded), ...found], ({ name }) => name).values()];
      const lists = items.some((item) => isLoaded(item) && !offBy(item.name));
      return { items, frame: lists ? shipped(model, 'aroundSubagents') : '', problems: files.problems };
    },
    candidates({ name, enabled }, context): CandidateEdit[] {
      return keyCandidates(config, keyOf(name), enabled, context);
    },
  };
}
