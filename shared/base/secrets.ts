// The one detector of secrets. What it finds is masked in every output, and kept out of a team's files.
import { credentialIn, isSecretValue, namesIdentifier } from './secret-names.ts';

export const MASK = '••••';

export interface Secret {
  /** What it stands under, or empty where its shape alone gives it away. */
  name: string;
  value: string;
  /** Its place in the text. */
  at: number;
}

/** A pattern has its value in one of these groups, or else is the value itself. */
const VALUE_GROUPS = ['v1', 'v2', 'v3', 'v4', 'v5', 'v6'];
const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{1,80})`;
const QUOTE = String.raw`\\?["']`;
/** In JSON, in TOML, and in JSON that is itself inside a string. */
const QUOTED = String.raw`(?:"""(?<v1>[^]{0,8000}?)"""|'''(?<v2>[^]{0,8000}?)'''|"(?<v3>(?:[^"\\\n]|\\.){0,8000})"|'(?<v4>[^'\n]{0,8000})'|\\"(?<v5>[^"\n]{0,8000}?)\\")`;
const GAP = String.raw`(?:\s|(?:\/\/|#)[^\n]{0,200}\n|\/\*(?:(?!\*\/)[^]){0,400}\*\/){0,400}`;
const FLAG = String.raw`(?<![\w.-])(?<name>--?[A-Za-z][\w-]{0,80})`;
/** Prose has names and colons too, so a bare word after one has to look unlike prose. */
const UNLIKE_PROSE = String.raw`(?<v1>(?=[^\s"'\\]{0,200}\d)[^\s"'\\-][^\s"'\\]{3,})`;

/** The ways in which a value is written beside its name. */
const NAMED = [
  String.raw`${NAME}(?:${QUOTE}${GAP}:|(?:${QUOTE})?[ \t]*[=:])${GAP}(?:${QUOTED}|(?<=["'=]:?\s{0,9})(?<v6>\d+)(?=\s*(?:[,}\n]|$)))`,
  `${FLAG}(?:${QUOTE}${GAP},${GAP}| +)(?!${QUOTE}-)${QUOTED}`,
  `${FLAG} +${UNLIKE_PROSE}`,
  String.raw`${NAME}=(?=(?<v1>[^\s&;"'\\]{1,1000}))`,
  // A connection string's values may hold spaces, and so may a header or a variable that is one whole argument.
  String.raw`; ?(?<name>[\w -]{1,40})=(?=(?<v1>[^;"'\n]{1,400}))`,
  String.raw`(?<=["'=])(?<name>[\w-]{1,80})(?::(?!\/\/) ?|=)(?=(?<v1>(?:[^"'\\\n;&]|; ){1,1000})${QUOTE})`,
  `${NAME}: +${UNLIKE_PROSE}`,
  String.raw`\$\{(?<name>\w+):-(?<v1>[^}\n]{1,8000})\}`,
];

/** Places that hold a password whatever is beside them. A port before a path with an @ in it is none. */
const PASSWORDS = [
  String.raw`:\/\/[^\s/:@"']{0,200}:(?!(?<=(?:http|ws)s?:\/\/[^:]{0,200}:)\d{1,5}\/)(?<v1>[^\s"',]{1,200})@(?=[\w[$\{/])`,
  String.raw`\b(?:Bearer|Basic) (?<v1>(?=[\w.~+/=-]{0,200}[\d_=-])[\w.~+/=-]{6,})`,
  String.raw`(?<!\w)(?:-u|--user) ["']?[\w.@-]+:(?!\d+\b)(?<v1>[^\s"'\\]+)`,
  String.raw`:(?<v1>[^\s"':]{1,200})@tcp\(`,
];

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
/** What issuers' keys look like. */
const SHAPES = [
  String.raw`\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|ntn|secret|npm|hf|lin_api|sntry[a-z]|fc|ctx7sk|tvly|sbp)[-_](?=[\w-]{0,200}[\dA-Z])[\w-]{12,}`,
  String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
  String.raw`(?<=PRIVATE KEY-----)(?:[\w+/=\s]|\\[nr]){40,}`,
  String.raw`(?<=hooks\.slack\.com\/services\/|\/api\/webhooks\/)[\w/-]{12,}`,
];
/** These may as well be an identifier. A commit or an image that a command pins is one, and so is a folder's UUID. */
const RANDOM = [
  String.raw`(?<![\w-])(?=[\w-]{0,200}[A-Z])[\w-]{20,}`,
  String.raw`(?<![A-Za-z\d])(?<!sha256:|\/nix\/store\/|\/commit\/)(?!(?<=[@#])[\da-f]{40}\b)[A-Za-z\d]{32,}\b`,
  String.raw`${UUID}(?<=(?::\/\/[^\s"']{0,400}|["'=])${UUID})`,
];

/** Compiled at first use, since most commands mask little. */
function patterns(sources: string[]): () => RegExp[] {
  let compiled: RegExp[] | undefined;
  return () => {
    compiled ??= sources.map((source) => new RegExp(source, 'gd'));
    return compiled;
  };
}

const [named, passwords, shapes, random] = [patterns(NAMED), patterns(PASSWORDS), patterns(SHAPES), patterns(RANDOM)];

function* matchesIn(text: string, list: RegExp[]): Generator<Secret> {
  for (const pattern of list) {
    for (const match of text.matchAll(pattern)) {
      const { groups = {}, indices, index } = match;
      const group = VALUE_GROUPS.find((key) => groups[key] !== undefined) ?? '';
      yield { name: groups.name ?? '', value: groups[group] ?? match[0], at: indices?.groups?.[group]?.[0] ?? index };
    }
  }
}

/** Words change between small letters, capitals and digits far less often than a key does. */
function looksRandom(run: string): boolean {
  if (!/\d/.test(run) || !/[A-Za-z]/.test(run)) return false;
  if (/^[A-Za-z\d]{32,}$/.test(run) || new RegExp(`^${UUID}$`).test(run)) return true;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return /[A-Z]/.test(run) && /[a-z]/.test(run) && pieces.length > run.length * 0.38;
}

/** In order, the secrets in any text: a config in whatever layout, a command line, or what a server printed. */
export function findSecrets(text: string): Secret[] {
  const pairs = /[=:-]/.test(text) ? [...matchesIn(text, named())] : [];
  const nameAt = new Map(pairs.map(({ at, name }) => [at, name]));
  const shaped = [
    ...[...matchesIn(text, passwords())].filter(({ value }) => isSecretValue('password', value)),
    ...matchesIn(text, shapes()),
    ...[...matchesIn(text, random())].filter(
      ({ at, value }) => looksRandom(value) && !namesIdentifier(nameAt.get(at) ?? ''),
    ),
  ];
  return [
    ...pairs.filter(({ name, value }) => isSecretValue(name, value)),
    ...shaped.map((secret) => ({ ...secret, name: nameAt.get(secret.at) ?? '' })),
  ].sort((a, b) => a.at - b.at);
}

/** The secrets in one value that stands under `name`: all of it, or parts. */
export function secretsUnder(name: string, value: string): string[] {
  if (isSecretValue(name, value)) return [value, credentialIn(value)];
  const parts = findSecrets(`"${value}"`).filter((part) => !(part.value === value && namesIdentifier(name)));
  return parts.flatMap((part) => [part.value, credentialIn(part.value)]);
}

/** Each argument with the name that it stands under: the flag before it, if any. */
export const namedArguments = (args: readonly string[]): [name: string, value: string][] =>
  args.map((value, index) => {
    const before = args[index - 1] ?? '';
    return [/^--?[\w-]+$/.test(before) && !value.startsWith('-') ? before : '', value];
  });

/** Lines stay as they are, so that a diff keeps its numbers. */
export const maskOfLines = (secret: string): string => secret.replace(/[^\r\n]+/g, MASK);

export function maskSecrets(text: string): string {
  let [masked, done] = ['', 0];
  for (const { at, value } of findSecrets(text)) {
    if (at >= done) masked += text.slice(done, at) + maskOfLines(value);
    done = Math.max(done, at + value.length);
  }
  return masked + text.slice(done);
}
