import { placeTool, type Row, wordsOf } from '../../shared/base/rows.ts';
import type { GatewaySettings } from '../../shared/inventory/slim-settings.ts';
import { groupedBy } from '../base/collections.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { hintsOf } from '../mcp/protocol/mcp-tools.ts';
import { tagOf } from './address.ts';
import { domainsOf, subjectsOf } from './domains.ts';
import type { Operation, Wrapper } from './presentation.ts';
import { lineOf, roomFor } from './schemas/line.ts';
import { ANY_ARGUMENTS, callableBy, type Homes, mergedHints, takenBy, type Wrapping, wrapperTool } from './wrapping.ts';

const FRAME = 'Call with one of these names as action. An argument with no type is a string.';
const SCHEMA = { properties: { action: { type: 'string' }, arguments: ANY_ARGUMENTS }, required: ['action'] };

/** Claude Code cuts a longer description, which would hide operations. */
const MAX_DESCRIPTION = 2048;
const MAX_SLUG = 22;

interface Member {
  tool: RawTool;
  row: Row;
  /** Empty where it shares one with too few others. */
  domain: string;
  /** What its name says that it works on. */
  subject: string;
}

function slugOf(domain: string): string {
  const slug = wordsOf(domain).join('_');
  if (/^[a-z]/.test(slug) && slug.length <= MAX_SLUG && !/[^ -~]/.test(domain)) return slug;
  return wordsOf(`${/^[a-z]/.test(slug) ? '' : 'group_'}${slug}`.slice(0, MAX_SLUG - 5))
    .concat(tagOf(domain))
    .join('_');
}

/** The commonest of these subjects, as many as fit in a name. */
function slugFor(subjects: readonly string[]): string {
  const ranked = [...groupedBy(subjects, (subject) => subject)].sort(([, a], [, b]) => b.length - a.length);
  const [first = '', ...others] = ranked.map(([subject]) => subject);
  return slugOf(
    others.slice(0, 2).reduce((slug, next) => (slug.length + next.length < MAX_SLUG ? `${slug}_${next}` : slug), first),
  );
}

/** In as many parts as their lines need. */
function partsOf(members: readonly Member[]): Member[][] {
  const parts: Member[][] = [];
  let length = MAX_DESCRIPTION;
  for (const member of members) {
    const room = roomFor(member.tool);
    if (length + room > MAX_DESCRIPTION) {
      parts.push([]);
      length = FRAME.length;
    }
    length += room;
    parts.at(-1)?.push(member);
  }
  return parts;
}

function rowsOf(settings: GatewaySettings): (tool: RawTool) => Row {
  const rows = new Map(settings.rows);
  return (tool) => rows.get(tool.name) ?? placeTool(tool.name, hintsOf(tool)).row;
}

/** Whether a tool is still of the row that this group was named for. An update may change its hints. */
export function belongsIn(settings: GatewaySettings): (group: string, tool: RawTool) => boolean {
  const rowOf = rowsOf(settings);
  return (group, tool) => {
    const [stem, row] = [group.replace(/_\d+$/, ''), rowOf(tool)];
    return stem.endsWith(`_${row}`) || stem === `${row}_tools`;
  };
}

/** The groups that suit this list. Rules, approvals and switches play no part, so none of them renames a group. */
export function freshGroups(all: readonly RawTool[], settings: GatewaySettings): Homes {
  const subjectOf = subjectsOf(all);
  const domains = domainsOf(all, settings);
  const [rowOf, moved] = [rowsOf(settings), new Map(settings.groups)];
  const members = all
    .map((tool): Member => {
      const row = rowOf(tool);
      return { tool, row, domain: domains.get(tool.name) ?? '', subject: subjectOf.get(tool.name)?.[0] ?? '' };
    })
    .sort((a, b) => (`${a.subject} ${a.tool.name}` < `${b.subject} ${b.tool.name}` ? -1 : 1));
  const isTaken = takenBy(all);
  const groups = new Map<string, RawTool[]>();
  for (const family of groupedBy(members, ({ domain, row }) => `${domain && slugOf(domain)} ${row}`).values()) {
    for (const part of partsOf(family)) {
      const [first, second] = part;
      // A group of one would only hide its tool's name.
      if (!first || (!second && (!moved.has(first.tool.name) || roomFor(first.tool) > MAX_DESCRIPTION / 2))) continue;
      // The name outlasts any switch, so it never spells out a tool that may be off.
      const subjects = part.map(({ subject }) => subject).filter((subject) => !isTaken(subject));
      const slug = first.domain ? slugOf(first.domain) : subjects.length > 0 ? slugFor(subjects) : '';
      const stem = slug ? `${slug}_${first.row}` : `${first.row}_tools`;
      let name = stem;
      for (let count = 2; groups.has(name) || isTaken(name); count += 1) name = `${stem}_${count}`;
      groups.set(
        name,
        part.map(({ tool }) => tool),
      );
    }
  }
  return groups;
}

/** Those in the entry, which a tool that the server adds later does not join. An entry with none goes by the list. */
export function groupsOf(all: readonly RawTool[], settings: GatewaySettings): Homes {
  if (!settings.wrappers) return freshGroups(all, settings);
  const byName = new Map(all.map((tool) => [tool.name, tool]));
  return new Map(settings.wrappers.map(([name, tools]) => [name, tools.flatMap((tool) => byName.get(tool) ?? [])]));
}

/** As many as one description has room for, since an update may lengthen their lines. */
function fitting(members: readonly RawTool[]): RawTool[] {
  let length = FRAME.length;
  return members.filter((tool) => {
    const room = roomFor(tool);
    if (length + room > MAX_DESCRIPTION) return false;
    length += room;
    return true;
  });
}

/** One wrapper for each group. A candidate that is in none stays a tool of its own. */
export function groupWrappers(wrapping: Wrapping, groups: Homes, settings: GatewaySettings): Wrapper[] {
  const candidates = new Map(wrapping.candidates.map((tool) => [tool.name, tool]));
  const [isTaken, belongs] = [takenBy(wrapping.all), belongsIn(settings)];
  const wrappers = [...groups].flatMap(([name, members]): Wrapper[] => {
    if (isTaken(name)) return [];
    const tools = callableBy(
      name,
      fitting(members.filter((tool) => belongs(name, tool))).flatMap((tool) => candidates.get(tool.name) ?? []),
      wrapping.rules,
    );
    if (tools.length === 0) return [];
    const operations = tools.map((tool): Operation => ({ tool, line: lineOf(tool) }));
    const description = [FRAME, ...operations.map(({ line }) => line)].join('\n');
    return [{ kind: 'group', tool: wrapperTool(name, description, SCHEMA, mergedHints(tools)), operations }];
  });
  return wrappers.sort((a, b) => (a.tool.name < b.tool.name ? -1 : 1));
}
