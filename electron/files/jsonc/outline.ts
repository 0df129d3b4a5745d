// A `.claude.json` can grow to tens of megabytes, of which Tare needs a few keys. A large file is
// checked piece by piece, and only the pieces that a reader asks for are kept as values.
import { type JsonObject, MAX_DEPTH } from '../../base/json.ts';
import type { Container, Member } from './container.ts';
import { JsoncDocument, valueOfMember } from './document.ts';

/** From this many characters, a file or a part of one is not parsed whole. */
export const LARGE = 1_000_000;
export const TOO_DEEP = `it nests more than ${MAX_DEPTH} deep, the most that Tare reads`;

function assertStrict(container: Container): void {
  if (container.depth > MAX_DEPTH || !container.isStrict()) throw new SyntaxError();
  for (const member of container.members) {
    const text = member.value.toString();
    const inner = text.length >= LARGE ? container.open(member) : undefined;
    if (inner) assertStrict(inner);
    else JSON.parse(text);
  }
}

/** Undefined unless the text is an object in strict JSON. */
export function outlineOf(text: string): JsoncDocument | undefined {
  try {
    const document = new JsoncDocument(text);
    assertStrict(document.root);
    return document.standsAlone() ? document : undefined;
  } catch {
    return undefined;
  }
}

/** The object that a container spells, with each value parsed when it is first asked for. */
export function lazyValueOf(container: Container): JsonObject {
  const values = new Map<Member, unknown>();
  const memberAt = (key: string | symbol): Member | undefined =>
    typeof key === 'symbol' ? undefined : container.find(key);
  const parsed = (member: Member): unknown => {
    const inner = typeof member.value === 'string' || member.value.isArray ? undefined : member.value;
    if (!values.has(member)) values.set(member, inner ? lazyValueOf(inner) : valueOfMember(member));
    return values.get(member);
  };
  return new Proxy<JsonObject>(
    {},
    {
      get(_target, key): unknown {
        const member = memberAt(key);
        return member && parsed(member);
      },
      has: (_target, key) => memberAt(key) !== undefined,
      getOwnPropertyDescriptor: (_target, key) =>
        memberAt(key) && { enumerable: true, configurable: true, writable: true },
      ownKeys: () => [...new Set(container.members.map(({ key }) => String(key)))],
    },
  );
}
