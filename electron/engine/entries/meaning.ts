// What the values of an entry mean: as a person typed or pasted them, or as another client reads them.
import { isString } from '../../base/json.ts';
import { type EntryText, type Reference, type Syntax, textWith, variableOf } from '../../clients/kit/references.ts';
import { type Entry, mapEntry, referencesIn, type Slot, valuesOf } from './entry.ts';

/** Every client's way to write a reference, and a shell's. A bare name has to stand apart, so that a password stays one. */
const TYPED = new RegExp(
  [
    /(?<home>^~(?=$|[\\/])|\$\{userHome\})/,
    /(?<project>\$\(pwd\)|`pwd`)/,
    /(?<other>\$?\{file:[^}]+\}|\$\{(?:(?:input|config|command):[^}]+|workspaceFolder[^}]*|pathSeparator|\/)\})/,
    /(?<command>\$\([a-z][\w-]*(?: [^()]*)?(?:\)|$))/,
    /(?:\$?\{env:|\$\{)(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/,
    /(?<=^|[\s=:/@,"'])\$(?<bare>[A-Z_][A-Z\d_]+)(?=$|[\s:/@,.&"'\\])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const SHELL = /(?:^|\/)(?:ba|da|z|k)?sh$/;

const verbatim = (written: string): Reference => ({ kind: 'verbatim', written });

function typedPart(match: RegExpExecArray): Reference | undefined {
  const { 0: written, groups = {} } = match;
  if (groups.home || groups.project) return { kind: 'folder', folder: groups.home ? 'home' : 'project', written };
  if (groups.command) return { kind: 'placeholder', written: written.replace(/ .*|(?<=\w)$/s, ' …)') };
  return groups.other ? { kind: 'placeholder', written } : variableOf(match);
}

/** It follows `sh -c`, so that shell fills in what it holds. */
function isScript({ spec }: Entry, { group, at = 0 }: Slot): boolean {
  if (group !== 'args' || spec.transport !== 'stdio') return false;
  const before = [spec.command, ...spec.args.slice(0, at)];
  return /^-\w*c$/.test(before.at(-1) ?? '') && before.some((word) => SHELL.test(word));
}

/** Some programs fill in an argument themselves, from a variable that the entry gives them. */
function meaningOf(entry: Entry, read: (text: string, slot: Slot) => EntryText): Entry<EntryText> {
  const meant = mapEntry(entry, read);
  const isPassedOn = (name: string, text: EntryText): boolean =>
    referencesIn(text).some((part) => part.kind === 'variable' && part.name === name);
  const given = meant.spec.transport === 'stdio' ? meant.spec.env.filter((pair) => !isPassedOn(...pair)) : [];
  const isGiven = (part: Reference): boolean =>
    part.kind === 'variable' && /^\$(?!\{env:)/.test(part.written) && given.some(([name]) => name === part.name);
  return mapEntry(meant, (text, slot) =>
    text.map((part) => {
      if (isString(part)) return isScript(entry, slot) ? verbatim(part) : part;
      return slot.group === 'args' && isGiven(part) ? verbatim(part.written) : part;
    }),
  );
}

/** Of an entry in a client's file. */
export const writtenMeaning = (entry: Entry, { read }: Syntax): Entry<EntryText> => meaningOf(entry, read);

/** Of what the form holds. `original` is the entry that it was opened with, in the spelling of the client. */
export function typedMeaning(entry: Entry, original: Entry | null, syntax: Syntax): Entry<EntryText> {
  const written = original ? valuesOf(original) : [];
  return meaningOf(entry, (text, slot) => {
    const earlier = written.filter(([{ group, name }]) => group === slot.group && name === slot.name);
    if (earlier.some(([, value]) => value === text)) return [verbatim(text)];
    const typed = (part: string, isFirst: boolean): EntryText =>
      textWith(part, TYPED, (match) => {
        const isShells = isScript(entry, slot) && !/\{(?:env|file|input):/.test(match[0]);
        return isShells || (match[0] === '~' && !isFirst) ? undefined : typedPart(match);
      });
    // The form showed this field as the client spells it, so an edit goes on in that spelling.
    const isOwn = earlier.some(([, value]) => value.includes('$'));
    return (isOwn ? syntax.read(text) : [text]).flatMap((part, at) =>
      isString(part) ? typed(part, at === 0) : [part],
    );
  });
}
