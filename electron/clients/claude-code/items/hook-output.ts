// Which hook each part of a session's first request came from.
import { isString, parsed, stringsOf, valueAt } from '../../../base/json.ts';
import type { SeenSession } from '../last-session.ts';
import type { Hook } from './hook-files.ts';

export interface Output {
  text: string;
  /** The record does not say which of several hooks wrote it, so each has an equal part. */
  isShared?: boolean;
}

/** The hooks' contexts come as one block. Each gets its own, and an equal part of the words around them. */
function contextsOf(session: SeenSession, event: string): { own: string; sent: string }[] {
  return session
    .attachments('hook_additional_context')
    .filter(({ value }) => valueAt(value, 'hookEvent') === event)
    .flatMap(({ value, text }) => {
      const contexts = stringsOf(valueAt(value, 'content'));
      const around = text.replace(`${contexts.join('\n')}\n`, '');
      const frame = around === text ? '' : around;
      return contexts.map((own, index) => ({ own, sent: `${own}\n${partOf(frame, index, contexts.length)}` }));
    });
}

const partOf = (text: string, index: number, parts: number): string =>
  text.slice(Math.round((text.length * index) / parts), Math.round((text.length * (index + 1)) / parts));

/** `hooks` are of one event. One that left no record has added nothing if it `wasOn`, and is unknown otherwise. */
export function outputsOf(session: SeenSession, hooks: Hook[], wasOn: (hook: Hook) => boolean): Map<Hook, Output> {
  const event = hooks[0]?.event ?? '';
  const outputs = new Map(hooks.filter(wasOn).map((hook): [Hook, Output] => [hook, { text: '' }]));
  const give = (takers: Hook[], text: string): void => {
    for (const [index, hook] of takers.entries()) {
      const { text: earlier = '', isShared } = outputs.get(hook) ?? {};
      const own = partOf(text, index, takers.length);
      outputs.set(hook, { text: earlier + own, isShared: isShared || (own !== '' && takers.length > 1) });
    }
  };
  const contexts = contextsOf(session, event);
  const recorded = new Set<Hook>();
  /** Those whose context was too long, so that a preview went in its place. */
  const cut: Hook[][] = [];
  const records = ['hook_success', 'hook_non_blocking_error'].flatMap(session.attachments);
  for (const { value, text } of records.filter(({ value }) => valueAt(value, 'hookEvent') === event)) {
    const named = hooks.filter(({ label }) => label === valueAt(value, 'command'));
    const takers = named.some(wasOn) ? named.filter(wasOn) : named;
    const context = valueAt(parsed(String(valueAt(value, 'stdout'))), 'hookSpecificOutput', 'additionalContext');
    const at = contexts.findIndex(({ own }) => own === context);
    if (at === -1 && isString(context) && context !== '') cut.push(takers);
    give(takers, text + (at === -1 ? '' : contexts.splice(at, 1)[0]?.sent));
    for (const hook of takers) recorded.add(hook);
  }
  const unrecorded = hooks.filter((hook) => wasOn(hook) && !recorded.has(hook));
  for (const { sent } of contexts) give(cut.shift() ?? unrecorded, sent);
  return outputs;
}
