// Unknown keys in `.tare.json` may be a later release's. But a slip in some would open a gate without a word.
import { entriesOf, itemsOf, keysAt, valueAt } from '../../base/json.ts';
import { isSlipFor } from '../../base/nearest.ts';

const OF_CLIENT = ['budget', 'total'];
const OF_FILE = [...OF_CLIENT, 'client', 'clients', 'profile', 'profiles'];
const OF_PROFILE = ['newTools', 'builtinsOff', 'items'];
const OF_SERVER = ['enabled', 'on', 'off', 'newTools'];

function slipsAmong(place: unknown, keys: readonly string[]): string[] {
  const written = keysAt(place);
  const others = written.filter((key) => !keys.includes(key));
  return keys
    .filter((key) => !written.includes(key))
    .flatMap((key) =>
      others
        .filter((other) => isSlipFor(other, key))
        .map((slip) => `"${slip}" is no key of this file. Write "${key}", or take it out.`),
    );
}

export function slipIn(file: unknown): string | undefined {
  const under = (key: string): unknown[] => entriesOf(valueAt(file, key)).map(([, value]) => value);
  const servers = under('profiles').flatMap((profile) => itemsOf(valueAt(profile, 'servers')));
  return [
    ...slipsAmong(file, OF_FILE),
    ...under('clients').flatMap((client) => slipsAmong(client, OF_CLIENT)),
    ...under('profiles').flatMap((profile) => slipsAmong(profile, OF_PROFILE)),
    ...servers.flatMap((server) => slipsAmong(server, OF_SERVER)),
  ][0];
}
