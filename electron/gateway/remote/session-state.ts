import { isObject, isString, valueAt } from '../../base/json.ts';
import { withTextAt } from '../messages/json-text.ts';
import { type Message, messagesIn, ownMessage } from '../messages/message.ts';

const LISTS = ['tools', 'prompts', 'resources'];

/** What the client has set up in its session, so that a new session can be given the same. */
export class SessionState {
  private greeting: Message | undefined;
  private readonly settings = new Map<string, Message>();
  private capabilities: unknown;

  noteRequest(request: Message): void {
    const { method, value } = request;
    const resource = (): string => `resource ${valueAt(value, 'params', 'uri')}`;
    if (method === 'initialize') this.greeting = request;
    else if (method === 'logging/setLevel') this.settings.set(method, request);
    else if (method === 'resources/subscribe') this.settings.set(resource(), request);
    else if (method === 'resources/unsubscribe') this.settings.delete(resource());
  }

  /** Gives the protocol's version, if this is the reply to the client's handshake. */
  noteReply({ id, value }: Message): string | undefined {
    const version = valueAt(value, 'result', 'protocolVersion');
    if (id !== this.greeting?.id || !isString(version)) return undefined;
    this.capabilities = valueAt(value, 'result', 'capabilities') ?? {};
    return version;
  }

  /** The handshake, then each setting, under ids that the client does not use. None until a handshake is done. */
  requests(idPrefix: string): Message[] {
    if (!this.greeting || this.capabilities === undefined) return [];
    return [this.greeting, ...this.settings.values()].flatMap(
      ({ text }, index) => messagesIn(withTextAt(text, ['id'], `"${idPrefix}-${index}"`)) ?? [],
    );
  }

  /** A server that has started again may offer other things. The gateway always declares that its tools can change. */
  listChanges(): Message[] {
    return LISTS.filter((list) => {
      const offered = valueAt(this.capabilities, list);
      return isObject(offered) && (list === 'tools' || offered.listChanged);
    }).map((list) => ownMessage({ method: `notifications/${list}/list_changed` }));
  }
}
