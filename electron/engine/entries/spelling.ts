// An entry in the words of one client, or why that client has none for it.
import {
  SETTING_TITLES,
  type Setting,
  settingFields,
  settingsGiven,
  settingsIn,
} from '../../../shared/base/entry-settings.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { isString } from '../../base/json.ts';
import type { EntryPlace } from '../../clients/kit/client.ts';
import type { EntryText, Reference, Syntax } from '../../clients/kit/references.ts';
import type { PricedReading } from '../read/engine.ts';
import { type Entry, mapEntry, referencesIn, type Slot, titleOf, valuesOf } from './entry.ts';

export interface Spelled {
  entry: Entry;
  /** What the client has to read back from it. */
  meant: Entry<EntryText>;
  notes: string[];
}

const FOLDER_IN = new Map<string, 'home' | 'project'>([
  ['HOME', 'home'],
  ['PWD', 'project'],
]);

/** Without these a server does not start, or nobody can sign in to it. */
const NEEDED: Partial<Record<Setting, string>> = {
  cwd: 'Leave it out, and give whole paths in the command.',
  clientId: 'Leave it out, and give the server a key in a header.',
  clientSecret: 'Leave it out, and give it to the client in its own way.',
};

function isOwn(reference: Reference, { read }: Syntax): boolean {
  const [part, more] = read(reference.written);
  if (more !== undefined || part === undefined || isString(part)) return false;
  return part.kind === 'variable' && reference.kind === 'variable'
    ? part.name === reference.name && part.fallback === reference.fallback
    : part.kind === reference.kind;
}

function wordFor(part: EntryText[number], syntax: Syntax): string {
  if (isString(part)) return syntax.escape?.(part) ?? part;
  if (part.kind !== 'variable') return part.written;
  const { name, fallback } = part;
  return (fallback !== undefined && syntax.withDefault?.(name, fallback)) || syntax.variable(name);
}

function valueFlaw(slot: Slot, text: EntryText, { setup: { entries }, target }: PricedReading): string | undefined {
  const { title } = target.client;
  const causes = referencesIn(text).map((part) => {
    const uses = `${titleOf(slot)} uses ${part.written}`;
    if (part.kind === 'placeholder' && !isOwn(part, entries))
      return `${uses}, which ${title} would not fill in. Write the value, or a variable, in its place.`;
    if (part.kind !== 'variable') return undefined;
    const flaw = entries.variableFlaw?.(slot, text);
    if (flaw) return `${uses}, and ${title} ${flaw}`;
    return part.fallback && !entries.withDefault
      ? `${titleOf(slot)} gives ${part.name} a default, and ${title} has no way to say that. Write the variable alone, or the value.`
      : undefined;
  });
  return causes.find(Boolean);
}

/** A folder that the client cannot be told by name is written out, as a shell would. */
function withFolders(entry: Entry<EntryText>, { setup: { entries }, site }: PricedReading): Omit<Spelled, 'entry'> {
  const notes = new Set<string>();
  const meant = mapEntry(entry, (text, slot) =>
    text.map((part) => {
      if (isString(part)) return part;
      const named = part.kind === 'variable' && entries.variableFlaw?.(slot, text) && FOLDER_IN.get(part.name);
      const folder = part.kind === 'folder' && !isOwn(part, entries) ? part.folder : named;
      if (!folder) return part;
      notes.add(
        `${part.written} is written out as the path of ${folder === 'home' ? 'your home folder' : 'this project'}.`,
      );
      return folder === 'home' ? site.environment.home : site.project;
    }),
  );
  return { meant, notes: [...notes] };
}

/** A refusal is in words that follow "Cannot …: ". */
export function spell(wanted: Entry<EntryText>, place: EntryPlace, priced: PricedReading): Spelled | string {
  const { entries } = priced.setup;
  const { title } = priced.target.client;
  const { meant, notes } = withFolders(wanted, priced);
  const entry = mapEntry(meant, (text) => text.map((part) => wordFor(part, entries)).join(''));
  const flaw =
    entries.flawOf?.(entry.spec) ??
    valuesOf(meant)
      .map(([slot, text]) => valueFlaw(slot, text, priced))
      .find(Boolean);
  if (flaw) return flaw;

  const keys = entries.settingKeys(place);
  const kept = settingsIn(settingFields(entry.settings, keys), keys);
  const lost = settingsGiven(entry.settings).filter((setting) => kept[setting] === undefined);
  const needed = lost.find((setting) => NEEDED[setting]);
  if (needed) {
    return keys.some(({ setting }) => setting === needed)
      ? `${title} takes its ${SETTING_TITLES[needed]} only from a variable. Put it into one, and write ${entries.variable('NAME')}.`
      : `an entry of ${title} has no place for its ${SETTING_TITLES[needed]}. ${NEEDED[needed]}`;
  }
  if (lost.length > 0)
    notes.push(
      `An entry of ${title} has no place for the ${formatList(lost.map((one) => SETTING_TITLES[one]))}, so the client's own holds.`,
    );
  return { entry, meant, notes };
}
