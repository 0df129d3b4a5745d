import type { CounterInfo, OtherSignIn, Problem, Server } from './inventory.ts';

/** 12,345. By hand for whole numbers, since starting Intl would be a tenth of a command's time. */
export const formatCount = (count: number): string =>
  Number.isSafeInteger(count) ? String(count).replace(/\B(?=(?:\d{3})+$)/g, ',') : count.toLocaleString('en-US');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** 420, 4.8 K, 128 K, 1 M. */
export function formatShort(count: number): string {
  const size = Math.abs(count);
  if (size < 1000) return String(count);
  if (size < 99_950) return `${(count / 1000).toFixed(1)} K`;
  if (size < 999_500) return `${Math.round(count / 1000)} K`;
  return `${Number((count / 1_000_000).toFixed(1))} M`;
}

export const formatTokens = (tokens: number | null): string =>
  tokens === null ? 'tokens unknown' : `~${formatShort(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;

/** What is paid in every request comes first: "~471 tokens · ~29.4 K if loaded". */
export function formatCost({ upfront, loaded }: { upfront: number; loaded: number }): string {
  if (loaded <= upfront) return formatTokens(upfront);
  return `${upfront === 0 ? 'none up front' : formatTokens(upfront)} · ~${formatShort(loaded)} if loaded`;
}

/** "likely 9.2 K to 11.4 K", for an estimate whose range is known. */
export const formatRange = (tokens: number, { range }: CounterInfo): string | null =>
  range ? `likely ${range.map((factor) => formatShort(Math.round(tokens * factor))).join(' to ')}` : null;

export function formatPercent(part: number, whole: number): string {
  const percent = (part / whole) * 100;
  if (percent > 0 && percent < 1) return 'under 1%';
  // A part that rounds to all of it would hide what is left.
  return `${percent < 100 ? Math.min(Math.round(percent), 99) : Math.round(percent)}%`;
}

export function formatAge(then: number, now: number): string {
  const minutes = Math.floor((now - then) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${plural(minutes, 'minute')} ago`;
  if (minutes < 48 * 60) return `${plural(Math.floor(minutes / 60), 'hour')} ago`;
  return `${plural(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

/** "a, b and c", or "a, b, c and 4 more". */
export function formatList(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export const formatPlace = ({ file, line, column }: Problem): string =>
  line === undefined ? file : `${file}:${line}:${column ?? 1}`;

const DOUBTS = { entry: 'its entry depends on the project', differs: 'it has listed differently in two projects' };

/** Why figures from another project are not taken for this one's, as a sentence. */
export const formatDoubt = ({ name, elsewhere }: Server): string | undefined =>
  elsewhere?.doubt ? `${plainLine(name)} was measured in another project, and ${DOUBTS[elsewhere.doubt]}.` : undefined;

export const formatProgress = (stage: string | null = null): string =>
  stage && stage !== 'connecting' ? `connecting … ${stage}` : 'connecting …';

export function formatServerState(server: Server, now: number): string {
  switch (server.state) {
    case 'connected':
      return 'connected';
    case 'cached':
      return `measured ${server.elsewhere ? 'in another project, ' : ''}${formatAge(server.measuredAt ?? now, now)}`;
    case 'not-connected':
      return 'not connected yet';
    case 'connecting':
      return formatProgress(server.progress);
    case 'untrusted':
      return 'waits for your trust';
    case 'needs-sign-in':
      return server.signIn?.waiting ? 'signing in …' : 'needs sign-in';
    case 'off':
      return 'switched off';
    case 'failed':
      return 'failed';
  }
}

export const formatOtherSignIn = ({ id, server, host }: OtherSignIn): string =>
  plainLine(server && host ? `${server} (${host})` : (host ?? `the server with the id ${id}`));

export function formatSignOut(server: string, outcome: { revoked: boolean } | null): string {
  const name = plainLine(server);
  if (!outcome) return `Tare has no sign-in to ${name}.`;
  return outcome.revoked
    ? `Signed out of ${name}, and its tokens are revoked.`
    : `Signed out of ${name}. It did not confirm revoking the tokens, so remove Tare in your account there.`;
}

/** Spells out control characters and direction marks, so that others' text cannot act on a screen. */
export function plainText(text: string): string {
  // Most text is plain ASCII, and the pattern below is slow to compile.
  if (!/[^ -~\n]/.test(text)) return text;
  return text.replace(/[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu, (mark) =>
    mark === '\r' ? '' : `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** As `plainText`, for a name or a cell that has to stay on its line. */
export const plainLine = (text: string): string => plainText(text).replace(/[\n\t]/g, ' ');
