import { settingFields, settingsFor, settingsIn } from '../../../shared/base/entry-settings.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import { fieldsIn, specFrom } from '../../../shared/base/spec-fields.ts';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { JsonObject } from '../../base/json.ts';
import type { CandidateEdit, EntryPlace, FileEdit, Setup } from '../../clients/kit/client.ts';
import { withBehind } from '../../clients/kit/slim/rewrite.ts';
import { unwrapSpec } from '../../clients/kit/slim/spec.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { JsoncDocument } from '../../files/jsonc/document.ts';
import type { Comments } from '../../files/jsonc/gaps.ts';
import { sectionAt } from '../../files/toml/edit.ts';
import { isToml } from '../../files/toml/parse.ts';
import { type Copied, copied, switchesCopied } from '../entries/copying.ts';
import type { Entry } from '../entries/entry.ts';
import { typedMeaning } from '../entries/meaning.ts';
import { occupantOf } from '../entries/occupant.ts';
import { misreading } from '../entries/read-back.ts';
import { spell } from '../entries/spelling.ts';
import { given } from '../read/choices.ts';
import type { PricedReading } from '../read/engine.ts';
import { entryAt } from '../read/entries.ts';
import { unmaskSpec } from '../read/masked-spec.ts';
import { draftedSpec } from './drafted-spec.ts';
import { fieldEdits } from './field-edits.ts';
import { type ChangeHandler, entryAsRule, type Licence } from './handler.ts';

type Saving = Exclude<EntryChange, { action: 'remove' }>;
type Typed = Exclude<Saving, { action: 'copy' }>;

/** What is to be written, in no client's spelling. */
type Wanted = Pick<Copied, 'meant' | 'notes'> & Partial<Pick<Copied, 'flawIn'>>;

/** An entry's own text and comments, for the file that it moves to. */
export function spellingAt(
  { site }: Pick<PricedReading, 'site'>,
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
  return /^(?:https?:\/\/.|[${])/.test(spec.url) ? undefined : 'its URL has to start with http:// or https://.';
}

/** What the form asks for, with its secrets in place, or why that cannot be known. */
function typed(change: Typed, original: Entry | null, { setup, site, target, mask }: PricedReading): Wanted | string {
  const shown = original && unwrapSpec(original.spec);
  const source = setup.servers.find(({ name }) => name === change.name)?.source;
  if (change.action === 'change' && source?.scope !== change.was)
    return `it has come to stand in ${source?.file} since this was drafted. Drop the change, and make it again.`;
  const drafted =
    change.action === 'add' ? { spec: change.spec, conflicts: [] } : shown && draftedSpec(shown, change.fields, mask);
  if (!drafted) return 'it is no longer configured.';
  if (drafted.conflicts.length > 0)
    return `${formatList(drafted.conflicts)} has been changed in ${source?.file} too, since this was drafted. Edit the server again, to start from what stands there now.`;
  const { spec: inForm, lost } = unmaskSpec(drafted.spec, shown, mask);
  if (lost.length > 0) return `${formatList(lost)} has been edited around a masked secret. Type the whole value again.`;
  const flaw = flawOf(change.name, inForm);
  if (flaw) return flaw;
  const isBehind = original && !sameJson(shown, original.spec);
  const spec = !isBehind
    ? inForm
    : change.action === 'change' && change.fields.length === 0
      ? original.spec
      : withBehind({ client: target.client.id, site, setup }, change.name, inForm);
  if (typeof spec === 'string') return spec;
  const settings = settingsFor(spec.transport, (change.action === 'add' ? change.settings : original?.settings) ?? {});
  return { meant: typedMeaning({ spec, settings }, original, setup.entries), notes: [] };
}

/** Why the entry at `to` would not be the one that counts. Undefined also where the client does not say. */
function whyNotRead({ name, scope }: Saving, to: EntryPlace, before: Setup, after: Setup): string | undefined {
  const source = after.servers.find((server) => server.name === name)?.source;
  if (source?.file === to.file && source.scope === scope) return undefined;
  const problem = after.problems.find(({ message }) => before.problems.every((known) => known.message !== message));
  return (
    problem?.message ??
    (source &&
      `the entry of that name in ${source.file} would hide it. Change that one, or choose another name or scope.`)
  );
}

function saving(change: Saving, from: EntryPlace | undefined, priced: PricedReading): CandidateEdit[] | string {
  const { setup } = priced;
  const { entries } = setup;
  const { name, scope } = change;
  const current = setup.servers.find((server) => server.name === name);
  const written = from && entryAt(priced, from);
  const original = from && {
    // By way of its fields, as the wanted one comes, so that the two differ only where the draft says.
    spec: specFrom(fieldsIn(entries.specOf(written))),
    settings: settingsIn(written, entries.settingKeys(from)),
  };
  const wanted: Wanted | string =
    change.action === 'copy' ? copied(change, priced) : typed(change, original ?? null, priced);
  if (typeof wanted === 'string') return wanted;

  if (change.action === 'copy' && from && current?.source.scope !== scope)
    return `your own entry in ${current?.source.file} hides the team's. Remove or rename that first.`;
  const moves = from === undefined || current?.source.scope !== scope;
  if (moves && from && current?.gateway)
    return 'it starts the gateway in a way that is meant for its present file. Switch Slim off first.';
  const to = moves ? entries.placeIn(scope, name, from) : from;
  const spelled = spell(wanted.meant, to, priced);
  if (typeof spelled === 'string')
    return change.action === 'copy'
      ? `${spelled} Do that in the other client, or add the server here by hand.`
      : spelled;

  const fieldsOf = ({ spec, settings }: Entry): JsonObject => ({
    ...entries.fieldsOf(spec, written),
    ...settingFields(settings, entries.settingKeys(to)),
  });
  // An update leaves the settings that the other client does not have.
  const own = change.action === 'copy' && original ? settingsFor(spelled.entry.spec.transport, original.settings) : {};
  const fields = fieldsOf({ ...spelled.entry, settings: { ...own, ...given(spelled.entry.settings) } });
  const occupants = moves ? occupantOf({ name, scope, to, arriving: written ?? fields }, priced) : [{ edits: [] }];
  if (typeof occupants === 'string') return occupants;
  const before =
    original && fieldsOf({ ...original, settings: settingsFor(original.spec.transport, original.settings) });
  const changed = before ? fieldEdits({ written, before, after: fields }, to) : [];
  const leaving: FileEdit[] = from && moves ? [{ ...from, op: 'delete', withComments: true }] : [];
  const spelling = from && moves ? spellingAt(priced, from) : {};
  const notes = [
    ...wanted.notes,
    ...spelled.notes,
    !from && current && `The entry for ${name} in ${current.source.file} stays, and the new one takes its place here.`,
    /\{file:(?![~/])/.test(spelling.text ?? '') &&
      `${name} names a file by a relative path, which will be read from beside ${to.file}.`,
  ];

  const landed = ({ servers }: Setup): boolean =>
    servers.some((server) => server.name === name && server.source.file === to.file && server.source.scope === scope);
  const complaints = ({ problems }: Setup): number =>
    problems.filter(({ file, line }) => file === to.file && line).length;
  const flawIn: CandidateEdit['flawIn'] = (after) =>
    landed(after.setup)
      ? (misreading(name, spelled.meant, priced, after) ?? wanted.flawIn?.(after.setup))
      : whyNotRead(change, to, setup, after.setup);

  return occupants.flatMap(({ edits: kept, note }) => {
    const candidate = (as: typeof spelling, more?: string): CandidateEdit => ({
      edits: [
        ...(moves ? [{ ...to, op: 'put', value: written ?? fields, ...as } as const] : []),
        ...changed,
        ...kept,
        ...leaving,
      ],
      works: (after) => landed(after) && (as.text === undefined || complaints(after) <= complaints(setup)),
      flawIn,
      note: [...notes, note, more].filter(Boolean).join(' ') || undefined,
    });
    // A client that may not take comments says so of the file, and then the entry moves as plain JSON.
    return spelling.text === undefined
      ? [candidate(spelling)]
      : [candidate(spelling), candidate({}, `${to.file} is plain JSON, so ${name} moves without any comments.`)];
  });
}

export function entryCandidates(change: EntryChange, priced: PricedReading): CandidateEdit[] | string {
  const { setup } = priced;
  const isNew = change.action === 'add' || (change.action === 'copy' && !change.updates);
  const from = isNew ? undefined : setup.entries.placeOf(change.name);
  if (!isNew && !from) {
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
  followUps: (change, after) => (change.action === 'copy' && !change.updates ? switchesCopied(change, after) : []),
};
