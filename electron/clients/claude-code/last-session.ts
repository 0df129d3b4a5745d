// The head of a transcript has the first request's parts. Their text is for counting, and must go no further.
import path from 'node:path';
import { once } from '../../../shared/base/once.ts';
import { entriesOf, isString, itemsOf, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { isProjectFolder } from '../kit/config/folders.ts';
import { headLines, namesIn, newestOf, type Opening, openingOf } from '../kit/history/opening.ts';
import { parseRecord, signatureOfStats } from '../kit/history/records.ts';
import { transcriptsFolder } from './history.ts';

const MOST_OPENED = 20;
/** A longer folder's name is cut here, and gets a digest. */
const LONGEST_NAME = 200;
const HEAD = 200;
const COPIES = /"type":"(?:api-request(?:-blob)?|prompt_snapshot|skill_listing|agent_listing_delta|instructions)"/;

/** What Tare's figures take in, as items, as tools or in the measured system prompt. */
const COUNTED = new Set([
  ...['environment', 'model', 'date', 'remote_session_change', 'auto_mode', 'auto_mode_rules', 'session_context'],
  ...['instructions', 'skill_listing', 'agent_listing_delta', 'output_style', 'output_style_instructions'],
  ...['deferred_tools_delta', 'mcp_instructions_delta', 'hook_success', 'hook_additional_context', 'gitStatus'],
]);
const NAME = /^[\w.:-]{1,128}$/;

export interface Attachment {
  value: unknown;
  /** As it was sent. Empty for one that was not. */
  text: string;
}

export interface SeenSession extends Required<Opening> {
  /** By name, as they were sent: a whole definition, or a line in the list of deferred ones. */
  tools: ReadonlyMap<string, string>;
  attachments(type: string): Attachment[];
  /** As SessionStart's matchers know it. */
  start: 'startup' | 'clear';
}

function sessionOf(opening: Opening, all: Attachment[], definitions: unknown[]): Omit<SeenSession, 'start'> {
  const attachments = (type: string): Attachment[] => all.filter(({ value }) => valueAt(value, 'type') === type);
  const deferred = attachments('deferred_tools_delta').flatMap(({ value }) => stringsOf(valueAt(value, 'addedNames')));
  const tools = new Map([
    ...deferred.map((name) => [name, `${name}\n`] as const),
    ...definitions
      .filter((tool) => !valueAt(tool, 'defer_loading'))
      .map((tool) => [String(valueAt(tool, 'name')), JSON.stringify(tool)] as const),
  ]);
  const sections = [
    ...all.filter(({ text }) => text !== '').map(({ value }) => String(valueAt(value, 'type'))),
    ...attachments('session_context').flatMap(({ value }) => entriesOf(valueAt(value, 'context')).map(([key]) => key)),
  ];
  const parts = {
    tools: [...tools.keys()].filter((name) => NAME.test(name)),
    sections: [...new Set(sections)].filter((name) => NAME.test(name) && !COUNTED.has(name)),
  };
  return { ...opening, parts, tools, attachments };
}

/** In a system message the blocks lose their tags, and a blank line parts them. */
function sentTextOf({ rendered, renderedRole }: JsonObject): string {
  return stringsOf(itemsOf(rendered).map((block) => valueAt(block, 'content')))
    .map(
      (text) =>
        `${renderedRole === 'system' ? text.replace(/^<system-reminder>\n|<\/system-reminder>$/g, '') : text}\n`,
    )
    .join('');
}

function answered({ message, timestamp }: JsonObject): Opening | undefined {
  const counts = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
  const usage = counts.map((key) => valueAt(message, 'usage', key));
  return openingOf(Date.parse(String(timestamp)), valueAt(message, 'model'), ...usage);
}

function readSession(file: string, site: Site): SeenSession | undefined {
  const attachments: Attachment[] = [];
  let definitions: unknown[] = [];
  let start: SeenSession['start'] = 'startup';
  for (const line of headLines(file)) {
    if (COPIES.test(line.toString('latin1', 0, HEAD))) continue;
    const record = parseRecord(line.toString());
    const { type, cwd, attachment, shape, message } = record;
    if (record.isSidechain || record.isCompactSummary || (isString(cwd) && !isProjectFolder(site, cwd)))
      return undefined;
    if (type === 'user' && line.includes('<command-name>/clear<')) start = 'clear';
    if (type === 'api-request-shape') definitions = itemsOf(valueAt(shape, 'tools'));
    if (type === 'attachment') attachments.push({ value: attachment, text: sentTextOf(record) });
    // Claude Code words some errors as answers.
    if (type !== 'assistant' || valueAt(message, 'model') === '<synthetic>') continue;
    const opening = answered(record);
    return opening && { ...sessionOf(opening, attachments, definitions), start };
  }
  return undefined;
}

/** Every draft reads the setup again. Only one project's files are remembered. */
let remembered = new Map<string, SeenSession | undefined>();

/** Undefined for a team's budget too, which must not depend on one person's history. */
export const lastSessionOf = once((site: Site): SeenSession | undefined => {
  if (site.scopes) return undefined;
  const [top, own] = [transcriptsFolder(site), site.project.replace(/[^A-Za-z0-9]/g, '-')];
  const folders =
    own.length > LONGEST_NAME ? namesIn(top).filter((name) => name.startsWith(own.slice(0, LONGEST_NAME))) : [own];
  const files = folders.flatMap((folder) =>
    namesIn(path.join(top, folder)).map((name) => path.join(top, folder, name)),
  );
  const earlier = remembered;
  remembered = new Map();
  return newestOf(
    files.filter((file) => file.endsWith('.jsonl')),
    MOST_OPENED,
    (file, stats) => {
      const key = `${site.project} ${file} ${signatureOfStats(stats)}`;
      remembered.set(key, earlier.has(key) ? earlier.get(key) : readSession(file, site));
      return remembered.get(key);
    },
  );
});
