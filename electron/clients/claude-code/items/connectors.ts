// A connector belongs to a claude.ai account. No file lists it, so only a session shows that it is there.
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isString, itemsOf, stringsOf, valueAt } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, ItemProvider } from '../../kit/client.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { offByVariable } from '../../kit/items/key-switch.ts';
import { anyToolOf } from '../../kit/rules/candidates.ts';
import { settingsFile } from '../config.ts';
import { DENY, reachesAsFar } from '../edit.ts';
import { isNo } from '../features.ts';
import { lastSessionOf, type SeenSession } from '../last-session.ts';
import { providerOf } from '../models.ts';
import { serverRule } from '../rules.ts';
import { type Blocker, blockersByName, DISABLED, liftingOf, serverOffEdit } from '../server-switches.ts';
import type { ItemContext } from './context.ts';
import { noted } from './session-notes.ts';

const PREFIX = 'claude.ai ';
const WIRE_NAME = /^mcp__claude_ai_([\w-]+?)(?:__|$)/;
const ALL_OFF = 'disableClaudeAiConnectors';
const ALL_ON_VARIABLE = 'ENABLE_CLAUDEAI_MCP_SERVERS';

/** The names that are spelled out somewhere. A tool's name has lost its server's spaces and punctuation. */
function spelledNames({ config }: ItemContext, session: SeenSession | undefined): string[] {
  const inSession = ['mcp_instructions_delta', 'deferred_tools_delta'].flatMap(
    (type) => session?.attachments(type) ?? [],
  );
  const denied = config.settings.flatMap(({ value }) => itemsOf(valueAt(value, 'deniedMcpServers')));
  return stringsOf([
    ...inSession.flatMap(({ value }) =>
      ['addedNames', 'pendingMcpServers'].flatMap((key) => itemsOf(valueAt(value, key))),
    ),
    ...denied.map((item) => valueAt(item, 'serverName')),
    ...itemsOf(valueAt(config.projectState, DISABLED)),
  ]).filter((name) => name.startsWith(PREFIX));
}

function namesOf(context: ItemContext, session: SeenSession | undefined): string[] {
  const guessed = [...(session?.tools.keys() ?? []), ...context.rules.deny.patterns].flatMap((wireName) => {
    const server = WIRE_NAME.exec(wireName)?.[1];
    return server ? [PREFIX + server.replaceAll('_', ' ')] : [];
  });
  const byRule = new Map([...guessed, ...spelledNames(context, session)].map((name) => [serverRule(name), name]));
  // A configured server of the same name wins.
  for (const { name } of context.servers) byRule.delete(serverRule(name));
  return [...byRule.values()];
}

function instructionsOf(session: SeenSession, name: string): string {
  const blocks = session
    .attachments('mcp_instructions_delta')
    .flatMap(({ value }) => stringsOf(valueAt(value, 'addedBlocks')));
  const block = blocks.find((text) => text.startsWith(`## ${name}\n`));
  return block === undefined ? '' : `${block}\n\n`;
}

function blockersOf({ config, rules, variables }: ItemContext, name: string): Blocker[] {
  const session = lastSessionOf(config.site);
  const forAll = config.settings
    .filter(({ value }) => valueAt(value, ALL_OFF) === true)
    .map(({ file, scope }) => ({ file, scope, text: `${ALL_OFF}: true` }));
  const wide = [...forAll, ...(isNo(variables[ALL_ON_VARIABLE]) ? [offByVariable(ALL_ON_VARIABLE)] : [])];
  // A deny takes its tools away, and leaves its instructions.
  const denies = session && instructionsOf(session, name) ? [] : rules.deny.matching(anyToolOf(name));
  return [
    ...blockersByName(config, name),
    ...denies.map((rule) => ({
      ...ruleOf(rule),
      item: rule.pattern.startsWith(serverRule(name)) ? { path: DENY, value: rule.text } : null,
    })),
    ...wide.map((rule) => ({ ...rule, item: null })),
  ];
}

function itemOf(context: ItemContext, session: SeenSession | undefined, name: string): DeclaredItem {
  const prefix = `${serverRule(name)}__`;
  const tools = [...(session?.tools ?? [])].filter(([wireName]) => wireName.startsWith(prefix));
  const instructions = session ? instructionsOf(session, name) : '';
  const known = { name, summary: 'A connector of your claude.ai account', source: null };
  if (tools.length === 0 && instructions === '') return { ...known, text: null };
  const given = tools.filter(
    ([wireName]) => !context.rules.verdict({ server: name, name: wireName.slice(prefix.length) }).offBy,
  );
  const textOf = (own: typeof tools): string[] => [...own.map(([, text]) => text), instructions];
  return { ...known, text: textOf(tools), sent: textOf(given), seenAt: session?.at };
}

function offCandidate(context: ItemContext, name: string, { scope }: EditContext): CandidateEdit {
  const { config } = context;
  if (blockersOf(context, name).some((blocker) => reachesAsFar(blocker, scope))) return { edits: [] };
  if (spelledNames(context, lastSessionOf(config.site)).includes(name))
    return { edits: [serverOffEdit(config, scope, name)] };
  return { edits: [{ file: settingsFile(config, scope), op: 'add', path: DENY, value: serverRule(name) }] };
}

function hasAccount({ variables, config }: ItemContext): boolean {
  const keys = [
    variables.ANTHROPIC_API_KEY,
    variables.ANTHROPIC_AUTH_TOKEN,
    ...config.settings.map(({ value }) => valueAt(value, 'apiKeyHelper')),
  ];
  return !keys.some((key) => isString(key) && key !== '') && providerOf(variables) === 'anthropic';
}

export function connectorItems(context: ItemContext): ItemProvider {
  const { site } = context.config;
  return {
    kind: 'connector',
    readsSession: true,
    list(): ItemListing {
      if (site.scopes) return { items: [] };
      const session = lastSessionOf(site);
      const items = namesOf(context, session).map((name) => itemOf(context, session, name));
      const isOff = ({ name }: DeclaredItem): boolean =>
        blockersByName(context.config, name).length > 0 || context.rules.deny.patterns.has(serverRule(name));
      // One that was off in that session stays listed once it is back on, so that its figure is unknown and not zero.
      const absent = noted(
        site,
        'connectors',
        session?.at ?? 0,
        items.filter((item) => item.text === null && isOff(item)).map(({ name }) => name),
      );
      const seen = items.filter(({ text }) => text !== null);
      const unseen = [...absent]
        .filter((name) => !seen.some((item) => item.name === name))
        .map((name) => itemOf(context, session, name));
      const isOpen = !session && hasAccount(context) && blockersOf(context, PREFIX).length === 0;
      return {
        items: [...seen, ...unseen],
        note: isOpen ? 'unknown until a session has run here, and in no total' : undefined,
      };
    },
    offBy(name): Rule | null {
      const [blocker] = blockersOf(context, name);
      return blocker ? ruleOf(blocker) : null;
    },
    candidates: ({ name, enabled }, editing) =>
      enabled ? liftingOf(blockersOf(context, name)) : [offCandidate(context, name, editing)],
  };
}
