import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import { fieldsIn, specFrom } from '../../../shared/base/spec-fields.ts';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { entriesOf } from '../../base/json.ts';
import type { CandidateEdit, EntryPlace, FileEdit, Setup } from '../../clients/kit/client.ts';
import { unwrapSpec } from '../../clients/kit/slim/spec.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { JsoncDocument } from '../../files/jsonc/document.ts';
import type { Comments } from '../../files/jsonc/gaps.ts';
import { sectionAt } from '../../files/toml/edit.ts';
import { isToml } from '../../files/toml/parse.ts';
import type { PricedReading } from '../read/engine.ts';
import { entryAt, setupCopiedFrom } from '../read/entries.ts';
import { unmaskSpec } from '../read/masked-spec.ts';
import { draftedSpec } from './drafted-spec.ts';
import { fieldEdits } from './field-edits.ts';
import { type ChangeHandler, entryAsRule, type Licence } from './handler.ts';

type Saving = Exclude<EntryChange, { action: 'remove' | 'copy' }>;

/** An entry's own text and comments, for the file that it moves to. */
function spellingAt(
  { site }: PricedReading,
  { file, path }: EntryPlace,
): { text?: string; comments?: Comments; section?: string } {
  const { text, outline } = site.files.text(file);
  if (isToml(file)) return { section: sectionAt(text ?? '', path) };
  const document = new JsoncDocument(outline ?? text ?? '{}');
  const member = document.member(path);
  return {
    text: member?.value.toString(),
    comments: member && document.container(path.slice(0, -1))?.commentsOf(member),
  };
}

function flawOf(name: string, spec: ServerSpec): string | undefined {
  if (name.trim() === '') return 'it needs a name.';
  const pairs = spec.transport === 'stdio' ? spec.env : spec.headers;
  if (pairs.some(([key]) => key.trim() === '')) return 'each variable or header needs a name.';
  if (spec.transport === 'stdio') return spec.command.trim() === '' ? 'it needs a command.' : undefined;
  return /^(?:https?:\/\/.|\$?\{)/.test(spec.url) ? undefined : 'its URL has to start with http:// or https://.';
}

/** What the entry is to be, with its secrets in place, or why that cannot be known. */
function wantedSpec(change: Saving, original: ServerSpec | null, { setup, mask }: PricedReading): ServerSpec | string {
  const source = setup.servers.find(({ name }) => name === change.name)?.source;
  if (change.action === 'change' && source?.scope !== change.was)
    return `it has come to stand in ${source?.file} since this was drafted. Drop the change, and make it again.`;
  const drafted =
    change.action === 'add'
      ? { spec: change.spec, conflicts: [] }
      : original && draftedSpec(original, change.fields, mask);
  if (!drafted) return 'it is no longer configured.';
  if (drafted.conflicts.length > 0)
    return `${formatList(drafted.conflicts)} has been changed in ${source?.file} too, since this was drafted. Edit the server again, to start from what stands there now.`;
  const { spec, lost } = unmaskSpec(drafted.spec, original, mask);
  if (lost.length > 0) return `${formatList(lost)} has been edited around a masked secret. Type the whole value again.`;
  return flawOf(change.name, spec) ?? setup.entries.flawOf?.(spec) ?? spec;
}

function saving(change: Saving, from: EntryPlace | undefined, priced: PricedReading): CandidateEdit[] | string {
  const { setup } = priced;
  const { entries } = setup;
  const { name, scope } = change;
  const current = setup.servers.find((server) => server.name === name);
  const written = from && entryAt(priced, from);
  // By way of its fields, as the wanted one comes, so that the two differ only where the draft says.
  const original = from ? specFrom(fieldsIn(entries.specOf(written))) : null;
  const spec = wantedSpec(change, original, priced);
  if (typeof spec === 'string') return spec;

  const moves = from === undefined || current?.source.scope !== scope;
  if (moves && from && current?.gateway)
    return 'it starts the gateway in a way that is meant for its present file. Switch Slim off first.';
  const to = moves ? entries.placeIn(scope, name, from) : from;
  if (moves && entryAt(priced, to) !== undefined)
    return `${to.file} already has an entry of that name. Change that one.`;
  const fields = entries.fieldsOf(spec);
  const changed = original ? fieldEdits({ written, before: entries.fieldsOf(original), after: fields }, to) : [];
  const { text, comments, section } = from && moves ? spellingAt(priced, from) : {};
  const arriving: FileEdit[] = moves ? [{ ...to, op: 'put', value: written ?? fields, text, comments, section }] : [];
  const leaving: FileEdit[] = from && moves ? [{ ...from, op: 'delete', withComments: true }] : [];

  const landed = (after: Setup): boolean => {
    const server = after.servers.find((candidate) => candidate.name === name);
    return server?.source.file === to.file && server.source.scope === scope;
  };
  const relative = from && moves && /\{file:(?![~/])/.test(text ?? '');
  const note = relative
    ? `${name} names a file by a relative path, which will be read from beside ${to.file}.`
    : undefined;
  const whole: CandidateEdit = { edits: [...arriving, ...changed, ...leaving], works: landed, note };
  if (text === undefined) return [whole];
  // A client that may not take comments says so of the file, and then the entry moves as plain JSON.
  const complaints = ({ problems }: Setup): number =>
    problems.filter(({ file, line }) => file === to.file && line).length;
  const bare: CandidateEdit = {
    ...whole,
    edits: [{ ...to, op: 'put', value: written }, ...changed, ...leaving],
    note: `${note ?? ''} ${to.file} is plain JSON, so ${name} moves without any comments.`.trim(),
  };
  return [{ ...whole, works: (after) => landed(after) && complaints(after) <= complaints(setup) }, bare];
}

/** The entry is read from the other client's file here, so that its secrets never pass through the window. */
function copying(change: Extract<EntryChange, { action: 'copy' }>, priced: PricedReading): CandidateEdit[] | string {
  const { name, scope } = change;
  const other = setupCopiedFrom(change, priced);
  const place = other?.entries.placeOf(name);
  if (!other || !place) return "it is not in a file of yours or the project's in that client.";
  const written = entryAt(priced, place);
  // A gateway follows one client's rules, so only the server behind it is copied.
  const slimmed = other.servers.some((server) => server.name === name && server.gateway);
  const spec = slimmed ? unwrapSpec(other.entries.specOf(written)) : other.entries.specOf(written);
  if (JSON.stringify(spec).includes('{file:'))
    return 'its entry reads a file, which only its own client can do. Use a variable.';
  const unfilled = other.entries.placeholders
    ?.filter((known) => known !== 'env:' && !priced.setup.entries.placeholders?.includes(known))
    .map((known) => (known.endsWith(':') ? `\${${known}` : `\${${known}}`))
    .find((written) => JSON.stringify(spec).includes(written));
  if (unfilled)
    return `its entry uses ${unfilled.replace(/:$/, ':…}')}, which this client would not fill in. Add it here with the value.`;
  if (
    other.servers.some((server) => server.name === name && server.source.scope === 'project') &&
    scope !== 'project'
  ) {
    return "it is the project's own, and would start unasked from your files. Copy it to the project scope.";
  }
  const carried = Object.keys(other.entries.fieldsOf(other.entries.specOf(written)));
  const left = entriesOf(written).flatMap(([key]) => (carried.includes(key) ? [] : [key]));
  const note = left.length > 0 ? `Only what starts ${name} is copied, and not ${formatList(left)}.` : undefined;
  const candidates = entryCandidates({ kind: 'entry', action: 'add', name, scope, spec }, priced);
  return typeof candidates === 'string' ? candidates : candidates.map((candidate) => ({ ...candidate, note }));
}

function entryCandidates(change: EntryChange, priced: PricedReading): CandidateEdit[] | string {
  if (change.action === 'copy') return copying(change, priced);
  const { setup } = priced;
  const from = change.action === 'add' ? undefined : setup.entries.placeOf(change.name);
  if (change.action !== 'add' && !from) {
    const source = setup.servers.find(({ name }) => name === change.name)?.source;
    return source
      ? `it comes from ${source.file}, which is not yours to edit. Switch it off instead.`
      : 'it is no longer configured.';
  }
  if (change.action === 'remove') {
    const dependents = setup.entries.dependentsOf?.(change.name) ?? [];
    return from
      ? [{ edits: [from, ...dependents].map((place) => ({ ...place, op: 'delete', withComments: true })) }]
      : [];
  }
  const misnamed = setup.entries.nameFlaw?.(change.name);
  if (misnamed) return `${misnamed}. Give it another name.`;
  return saving(change, from, priced);
}

export const entry: ChangeHandler<EntryChange> = {
  stage: 'entries',
  isRule: false,
  candidates: (change, { reading }) => entryCandidates(change, reading),
  // Removing an entry may uncover another of the same name.
  isMade: ({ action, name, scope }, { setup }, before) =>
    action === 'remove'
      ? !sameJson(setup.entries.placeOf(name), before.setup.entries.placeOf(name))
      : setup.servers.some((server) => server.name === name && server.source.scope === scope),
  blocker: ({ name }, lastTry) => entryAsRule(lastTry, name),
  mayAffect({ action }, who): Licence {
    const startsOrStops = action !== 'change';
    if (who === 'teammate') return { shifts: ['on', 'off', 'stricter'], startsOrStops };
    return { shifts: startsOrStops ? ['on', 'off', 'looser', 'stricter'] : [], startsOrStops };
  },
  followUps: (change) =>
    change.action === 'copy'
      ? change.off.map((name) => ({ kind: 'tool', server: change.name, name, enabled: false, scope: change.scope }))
      : [],
};
