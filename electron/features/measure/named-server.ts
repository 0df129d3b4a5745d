// The server that a command line names, with no client's config.
import { secretsUnder } from '../../../shared/base/secrets.ts';
import type { Variables } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { valueAt } from '../../base/json.ts';
import { type Mask, maskOf, maskOfValues, secretsAmong } from '../../base/secrets.ts';
import { secretsOf } from '../../mcp/protocol/launch-secrets.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const HEADER = /^([\w!#$%&'*+.^`|~-]+):(.*)$/s;
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is what a person types.
const EXAMPLE = "--header 'Authorization: Bearer ${TOKEN}'";

export interface Naming {
  /** A URL, or a command and its arguments. */
  words: readonly string[];
  headers: readonly string[];
  cwd: string;
  variables: Variables;
}

export interface NamedServer {
  launch: Launch;
  /** The varied variables, masked. */
  env: Record<string, string>;
  /** For failures. */
  mask: Mask;
  /** For what the server lists, which a broader mask would make differ from machine to machine. */
  maskListed: Mask;
}

const refuse = (message: string): never => {
  throw new TareError('usage', message);
};

/** No message quotes a header or the URL, since either may hold a secret. */
function remoteLaunch({ words, headers }: Naming, expand: (text: string) => string): Launch {
  if (words.length > 1) refuse('A URL takes no arguments. Give one URL, or a command after --.');
  const url = expand(words[0] ?? '');
  if (!URL.canParse(url)) refuse('That URL is not valid. Write it as https://example.com/mcp.');
  const pairs = headers.map((header, index): [string, string] => {
    const [, name, written = ''] = HEADER.exec(header) ?? [];
    if (!name) return refuse(`Header ${index + 1} has no name before a colon. Write ${EXAMPLE}.`);
    const value = expand(written).trim();
    if (/[^\t -~\xa0-\xff]/.test(value))
      refuse(`The header ${name} holds a line break or another character that HTTP does not allow. Take that out.`);
    return [name, value];
  });
  return { transport: /^ws/i.test(url) ? 'ws' : 'auto', url, headers: Object.fromEntries(pairs) };
}

function launchOf(naming: Naming, env: Record<string, string>): { launch: Launch; secrets: string[] } {
  const { words, headers, cwd, variables } = naming;
  const [command = '', ...args] = words;
  if (!/^(?:http|ws)s?:\/\//i.test(command)) {
    if (headers.length > 0) refuse('--header is for a URL. A command gets its secrets from the environment.');
    return { launch: { transport: 'stdio', command, args, env, cwd }, secrets: [] };
  }
  const idle = Object.keys(env).find((name) => ![command, ...headers].some((text) => text.includes(`\${${name}}`)));
  if (idle) refuse(`A remote server gets no variables. Use \${${idle}} in the URL or a header, or leave --vary out.`);
  const secrets: string[] = [];
  const expand = (text: string): string =>
    text.replace(VARIABLE, (_, name: string) => {
      const isVaried = Object.hasOwn(env, name);
      const value = String(valueAt(isVaried ? env : variables, name) ?? '').trim();
      if (value === '' && !isVaried) refuse(`The variable ${name} is empty or not set. Export it, and try again.`);
      // What is kept off the command line is a secret, whatever its name.
      secrets.push(...(isVaried ? secretsUnder(name, value) : [value]));
      return value;
    });
  return { launch: remoteLaunch(naming, expand), secrets };
}

/** `env` is laid over a command's variables. In a URL and its headers, `${NAME}` stands for a variable. */
export function namedServer(naming: Naming, env: Record<string, string>): NamedServer {
  const { launch, secrets } = launchOf(naming, env);
  const own = [...secrets, ...secretsOf(launch)];
  const mask = maskOf([...own, ...secretsAmong(naming.variables)]);
  const shown = Object.entries(env).map(([name, value]) => [name, mask(value)]);
  return { launch, env: Object.fromEntries(shown), mask, maskListed: maskOfValues(own) };
}
