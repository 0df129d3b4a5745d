import { entriesOf, isObject, valueAt } from '../base/json.ts';
import { withTextAt } from './messages/json-text.ts';
import type { Line } from './messages/lines.ts';
import { idAt, META, type Message } from './messages/message.ts';

export const LIST_CHANGED = 'notifications/tools/list_changed';
const SUBSCRIPTION = `${META}subscriptionId`;

const declaring = (message: Message, ...path: string[]): Line =>
  valueAt(message.value, ...path) === true ? message.line : `${withTextAt(message.text, path, 'true')}\n`;

/** The reply to either handshake. The gateway's list changes with the rules, even where the server's never does. */
export const withListChanged = (reply: Message): Line =>
  isObject(valueAt(reply.value, 'result', 'capabilities', 'tools'))
    ? declaring(reply, 'result', 'capabilities', 'tools', 'listChanged')
    : reply.line;

/** Who is to hear that the list has changed. In revision 2026-07-28, that is only a client that subscribes. */
export class ListChanges {
  private hasSession = false;
  private readonly subscriptions = new Map<string, { acknowledged: boolean; isIdle?: boolean }>();

  noteRequest({ method, id, value }: Message): void {
    if (method === 'initialize') this.hasSession = true;
    if (method !== 'subscriptions/listen' || id === undefined) return;
    if (valueAt(value, 'params', 'notifications', 'toolsListChanged'))
      this.subscriptions.set(id, { acknowledged: false });
  }

  acknowledgement(message: Message): Line {
    const subscription = this.subscriptions.get(idAt(message, 'params', '_meta', SUBSCRIPTION) ?? '');
    if (!subscription) return message.line;
    subscription.acknowledged = true;
    subscription.isIdle = entriesOf(valueAt(message.value, 'params', 'notifications')).length === 0;
    return declaring(message, 'params', 'notifications', 'toolsListChanged');
  }

  /** A server with nothing to announce may end a subscription at once, though the gateway still needs it. */
  outlasts({ id = '' }: Message): boolean {
    return this.subscriptions.get(id)?.isIdle ?? false;
  }

  /** A subscription lasts for as long as its request is open. */
  notifications(isOpen: (id: string) => boolean): string[] {
    const start = `{"jsonrpc":"2.0","method":"${LIST_CHANGED}"`;
    if (this.hasSession) return [`${start}}\n`];
    return [...this.subscriptions]
      .filter(([id, { acknowledged }]) => acknowledged && isOpen(id))
      .map(([id]) => `${start},"params":{"_meta":{"${SUBSCRIPTION}":${id}}}}\n`);
  }
}
