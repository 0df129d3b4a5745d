// Auto memory, git status and the output style, each of which has one key in the settings, and a main agent's prompt.
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, ItemProvider } from '../../kit/client.ts';
import { checkoutOf } from '../../kit/config/folders.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type KeySwitch, managedKey, offByKey } from '../../kit/items/key-switch.ts';
import type { Config } from '../config.ts';
import { lastSessionOf } from '../last-session.ts';
import type { MainAgent } from '../main-agent.ts';
import type { ItemContext } from './context.ts';
import { offByFeature } from './feature-rule.ts';
import { keyCandidates } from './key-switch.ts';
import { MEMORY, MEMORY_KEY, memoryOffBy, memorySection } from './memory.ts';
import { forcedStyle, STYLE, styleKey, styleListing } from './output-style.ts';

export const GIT_STATUS = 'git-status';
const GIT_KEY: KeySwitch = { path: ['includeGitInstructions'], on: true, off: [false] };

/** Where Tare wrote over the style's name, only its own record still has that. */
function styleOn(config: Config, editing: EditContext): CandidateEdit[] | string {
  const key = styleKey(config);
  const rule = offByKey(config, key);
  if (!rule) return [{ edits: [] }];
  const isOwn = editing.ownershipOf(rule.file).value(key.path, key.off[0]) !== undefined;
  const released: CandidateEdit = { edits: [{ file: rule.file, op: 'release', path: key.path }], touches: [rule] };
  const named = key.on === undefined ? [] : keyCandidates(config, key, { enabled: true, isOn: false }, editing);
  if (isOwn) return [released, ...named];
  return named.length > 0 ? named : 'no file names a style. Choose one under /config in Claude Code.';
}

/** It shares its block with whatever else Claude Code says of the session. */
function seenGitStatus({ site }: Config): Partial<DeclaredItem> {
  const session = lastSessionOf(site);
  const block = session?.attachments('session_context').find(({ value }) => valueAt(value, 'context', 'gitStatus'));
  if (!block?.text) return {};
  const others = entriesOf(valueAt(block.value, 'context')).filter(([key]) => key !== 'gitStatus');
  const text = others.reduce((rest, [key, value]) => rest.replace(`# ${key}\n${value}\n`, ''), block.text);
  return { summary: 'The branch, changed files and recent commits, as in the last session', text, seenAt: session?.at };
}

const promptOf = ({ name, prompt, source }: MainAgent): DeclaredItem => ({
  name: `prompt of ${name}`,
  summary: "The main agent's prompt, in place of Claude Code's own",
  source,
  fixed: 'The setting "agent" makes it the main agent. Take that out of your settings',
  text: prompt && `${prompt}\n`,
});

export function otherItems(context: ItemContext): ItemProvider {
  const { config } = context;
  const keyOf = (name: string): KeySwitch =>
    ({ [MEMORY]: MEMORY_KEY, [GIT_STATUS]: GIT_KEY })[name] ?? styleKey(config);
  function offBy(name: string): Rule | null {
    if (name === MEMORY) return memoryOffBy(context);
    if (name === GIT_STATUS) return offByFeature(context, 'no-git-instructions');
    return name !== STYLE || forcedStyle(config) ? null : offByKey(config, styleKey(config));
  }
  return {
    kind: 'other',
    list({ model }): ItemListing {
      const shipped = context.shipped(model);
      const gitStatus: DeclaredItem = {
        name: GIT_STATUS,
        summary: 'An estimate: the status of a clean repository. Changed files and recent commits add to it',
        source: null,
        text: shipped.text('gitStatus'),
        ...seenGitStatus(config),
      };
      const [checkout, { agent }] = [checkoutOf(config.site), context.rules];
      const prompts = agent && agent.prompt !== '' ? [promptOf(agent)] : [];
      const isReplaced = prompts.length > 0;
      const memory = {
        ...memorySection(config, shipped),
        ...(isReplaced && { sent: '', reduced: "the main agent's prompt takes its place" }),
      };
      const own = [memory, ...(checkout ? [gitStatus] : [])];
      const style = styleListing(config, shipped);
      const items = own.map((item) => ({ ...item, fixed: managedKey(config, keyOf(item.name)) }));
      // A team's budget gives one verdict in every checkout.
      const worktree = checkout?.linked && counts(config.site, 'local') ? shipped.text('worktree') : '';
      const displaced = isReplaced ? shipped.text('agentDisplaces') : (style.frame ?? '');
      return { ...style, frame: [worktree, displaced].flat(), items: [...items, ...style.items, ...prompts] };
    },
    offBy,
    candidates({ name, enabled }, editing): CandidateEdit[] | string {
      if (name === STYLE && enabled) return styleOn(config, editing);
      return keyCandidates(config, keyOf(name), { enabled, isOn: !offBy(name) }, editing);
    },
  };
}
