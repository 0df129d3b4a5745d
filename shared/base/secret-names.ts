// Whether a value is secret, going by the name that it stands under: a key, a flag, a variable or a header.

const PASSWORD = /passw|passphrase|secret|\b(?:pass|pwd?|pin)\b/;
const CREDENTIAL =
  /token(?!iz)|credential|authoriz|cookie|signature|bearer|webhook|(?:api|app|access|private|licen[cs]e)key|\b(?:key|auth|pat|sig|dsn)\b/;
/** As in AUTH_MODE, TOKEN_FILE and bearer_token_env_var, which tell of a secret and hold none. */
const DESCRIPTION =
  / (?:mode|type|method|scheme|provider|strategy|store|file|path|dir|var|vars|env|helper|command|name|user|username|host|port|endpoint|scopes?|limit|length|count|ttl|timeout|expiry|enabled|disabled|required)$|(?<!secret|session|token) id$|(?<!webhook) ur[il]$/;
const IDENTIFIER = /\b(?:id|tenant|subscription|rev|revision|ref|commit|sha\d*|digest|checksum|fingerprint)$/;

/** A variable that has not been expanded tells nothing, and people need to see it. */
const REFERENCE =
  /\$[A-Z_][A-Z0-9_]*(?![a-z])|\$\{[\w.]+(?::-)?\}|\$?\{(?:env|file|input):[^}]*\}|\$\([^)]*\)|%[A-Z_][A-Z0-9_]*%|^op:\/\/.*|^<[\w -]+>$/g;
const SCHEME = /^(?:Bearer|Basic|token) +/i;
const SETTING = /^(?:true|false|null|none|allow|ask|deny|[01])$/i;
const METHOD =
  /^(?:oauth2?|basic|bearer|token|api[-_]?key|jwt|sso|iam|auto|default|interactive|on|off|yes|no|\d{1,6})$/i;
/** Base64 may start with a slash too, and has neither dots nor words. */
const PATH = /^(?:[~.]{0,2}\/|\w:\\)(?![A-Za-z0-9+/]{30,}=*$)|^(?:\/[a-z]+){2}/;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

/** The value without a scheme such as Bearer. */
export const credentialIn = (value: string): string => value.replace(SCHEME, '');

/** Whether all of this value is secret. */
export function isSecretValue(name: string, value: string): boolean {
  const words = wordsOf(name);
  const isPassword = PASSWORD.test(words) && !/^(?:OLD)?PWD$/.test(name);
  if (!(isPassword || CREDENTIAL.test(words) || name === 'PWD') || DESCRIPTION.test(words)) return false;
  const literal = credentialIn(value).replace(REFERENCE, '');
  if (!/[\p{L}\d]/u.test(literal) || SETTING.test(literal)) return false;
  // Some settings take the name of the variable that holds the secret.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(literal) && isSecretValue(literal, 'x')) return false;
  return isPassword || !(METHOD.test(literal) || PATH.test(literal));
}

/** Whether what stands under this name may look random and be public, as a commit or a tenant does. */
export const namesIdentifier = (name: string): boolean => IDENTIFIER.test(wordsOf(name)) && !isSecretValue(name, 'x');
