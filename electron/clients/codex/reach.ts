import { parseEnv } from 'node:util';
import { valueAt } from '../../base/json.ts';
import { deadlinesOf, positive, type Reach } from '../../mcp/network/reach.ts';
import type { Site } from '../kit/client.ts';
import { networkRulesOf } from '../kit/config/networks.ts';
import { counts } from '../kit/config/scopes.ts';
import { codexHome } from './locations.ts';

const DEFAULT_DEADLINE_MS = 30_000;

const CERTIFICATES =
  'CODEX_CA_CERTIFICATE SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO CARGO_HTTP_CAINFO PIP_CERT BUNDLE_SSL_CA_CERT npm_config_cafile NPM_CONFIG_CAFILE';
const UNIX = 'HOME LOGNAME PATH SHELL USER __CF_USER_TEXT_ENCODING LANG LC_ALL TERM TMPDIR TZ';
const WINDOWS =
  'PATH PATHEXT SHELL COMSPEC SYSTEMROOT SYSTEMDRIVE USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 PROGRAMDATA LOCALAPPDATA APPDATA TEMP TMP TMPDIR';

/** A server gets these variables, and any other only where its entry names it. */
function passesOn(platform: NodeJS.Platform): (name: string) => boolean {
  const passed = new Set(`${platform === 'win32' ? WINDOWS : UNIX} ${CERTIFICATES}`.split(' '));
  return (name) => passed.has(platform === 'win32' ? name.toUpperCase() : name);
}

export function reachOf(site: Site, entry: unknown): Reach {
  const { environment, project, files, paths } = site;
  const file = paths.join(codexHome(environment, project), '.env');
  const text = counts(site, 'user') ? files.text(file).text : null;
  // That file wins over the environment, and may not set Codex's own variables.
  const loaded = Object.entries(text ? parseEnv(text) : {}).filter(([name]) => !/^CODEX_/i.test(name));
  const variables = { ...environment.variables, ...Object.fromEntries(loaded) };
  const stated =
    positive(valueAt(entry, 'startup_timeout_sec'), 1000) ?? positive(valueAt(entry, 'startup_timeout_ms'));
  return {
    variables,
    passes: passesOn(environment.platform),
    rules: networkRulesOf('codex', variables),
    deadlines: deadlinesOf('startup_timeout_sec in its entry', stated ?? DEFAULT_DEADLINE_MS),
    listsOnce: true,
  };
}
