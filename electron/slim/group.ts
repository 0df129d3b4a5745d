import type { Row } from '../../shared/rows.ts';
import { placeTool, wordsOf } from '../../shared/rows.ts';
import type { GatewaySettings } from '../../shared/slim.ts';
import { hintsOf } from '../clients/mcp-tools.ts';
import { groupedBy } from '../collections.ts';
import type { RawTool } from '../servers/listing.ts';
import { tagOf } from './address.ts';
import { domainsOf, subjectsOf } from './domains.ts';
import { lineOf, roomFor } from './line.ts';
import type { Operation, Wrapper } from './presentation.ts';
import type { Wrapping } from './wrapping.ts';
import { ANY_ARGUMENTS, callableBy, mergedHints, takenBy, wrapperTool } from './wrapping.ts';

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

/** Each group's tools, by its name. Rules, approvals and switches play no part, so none of them renames a group. */
function groupsOf(all: readonly RawTool[], settings: GatewaySettings): Map<string, RawTool[]> {
  const subjectOf = subjectsOf(all);
  const domains = domainsOf(all, settings);
  const [rows, moved] = [new Map(settings.rows), new Map(settings.groups)];
  const members = all
    .map((tool): Member => {
      const row = rows.get(tool.name) ?? placeTool(tool.name, hintsOf(tool)).row;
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

/** One wrapper for each domain and row. A candidate that is in none stays a tool of its own. */
export function groupWrappers(wrapping: Wrapping, settings: GatewaySettings): Wrapper[] {
  const candidates = new Map(wrapping.candidates.map((tool) => [tool.name, tool]));
  const wrappers = [...groupsOf(wrapping.all, settings)].flatMap(([name, members]): Wrapper[] => {
    const tools = callableBy(
      name,
      members.flatMap((tool) => candidates.get(tool.name) ?? []),
      wrapping.rules,
    );
    if (tools.length === 0) return [];
    const operations = tools.map((tool): Operation => ({ tool, line: lineOf(tool) }));
    const description = [FRAME, ...operations.map(({ line }) => line)].join('\n');
    return [{ kind: 'group', tool: wrapperTool(name, description, SCHEMA, mergedHints(tools)), operations }];
  });
  return wrappers.sort((a, b) => (a.tool.name < b.tool.name ? -1 : 1));
}
