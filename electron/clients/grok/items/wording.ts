// The formats in which Grok sends what a person wrote.
export const MOST_BYTES = 400;
export const LEAST_BYTES = 20;
const LONGEST_FIELD = 1024;
const CUT_MARK = '…';

const TRIGGER = /use this skill when|use when|auto-invoke when|must invoke when|invoke when|called when|triggers? on/i;
const LEADING_TRIGGER = new RegExp(`^(?:${TRIGGER.source})(?![a-z])[:\\s]*`, 'i');

const escaped = (text: string): string => text.trim().replace(/<(?=\/?(?:system-reminder|rules)>)/g, '&lt;');

export const workspaceRule = (file: string, text: string): string =>
  `<always_applied_workspace_rule name="${file}">\n${escaped(text)}\n</always_applied_workspace_rule>\n\n`;

export const userRule = (text: string): string => `<user_rule>\n${escaped(text)}\n</user_rule>\n\n`;

function cut(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const kept = Buffer.from(text).subarray(0, bytes - Buffer.byteLength(CUT_MARK));
  return kept.toString().replace(/\uFFFD$/, '') + CUT_MARK;
}

/** A description's own "Use when" gets a line of its own. The two lines share their room by their lengths. */
export function skillEntry(
  name: string,
  description: string,
  whenToUse: string,
  file: string,
  bytes = MOST_BYTES,
): string {
  const whole = description.slice(0, LONGEST_FIELD);
  const at = whole.search(TRIGGER);
  const what = at > 0 ? whole.slice(0, at).trimEnd().replace(/\.$/, '') : whole;
  const when = (whenToUse.slice(0, LONGEST_FIELD) || (at > 0 ? whole.slice(at) : '')).replace(LEADING_TRIGGER, '');
  const path = `  Absolute path: ${file}\n`;
  if (when === '') return `- ${name}: ${cut(what, bytes)}\n${path}`;
  const share = Math.floor((bytes * Buffer.byteLength(what)) / Buffer.byteLength(what + when));
  const room = Math.max(Math.min(share, bytes - LEAST_BYTES), LEAST_BYTES);
  return `- ${name}: ${cut(what, room)}\n  Use when: ${cut(when, Math.max(bytes - room, LEAST_BYTES))}\n${path}`;
}
