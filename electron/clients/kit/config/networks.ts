// Each client's way to a remote server, as measured on the real program. It stands apart from the clients' folders
// because the gateway needs it before it has loaded any of them.
import type { Variables } from '../../../base/environment.ts';
import { COMMON_RULES, type NetworkRules } from '../../../mcp/network/network.ts';

const ANY_PROXY = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY'];

const CLAUDE_CODE: NetworkRules = {
  ...COMMON_RULES,
  httpProxy: ANY_PROXY,
  httpsProxy: ANY_PROXY,
  identity: {
    cert: 'CLAUDE_CODE_CLIENT_CERT',
    key: 'CLAUDE_CODE_CLIENT_KEY',
    passphrase: 'CLAUDE_CODE_CLIENT_KEY_PASSPHRASE',
  },
};

/** Codex and Grok are built on one HTTP library. */
const inRust = (authorities: string): NetworkRules => ({
  httpProxy: ['HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'],
  httpsProxy: ['HTTPS_PROXY', 'https_proxy', 'ALL_PROXY', 'all_proxy'],
  noProxy: ['NO_PROXY', 'no_proxy'],
  noProxyForms: ['range'],
  authorities,
  systemAuthorities: true,
});

/** Gemini CLI picks its proxy in one way while there is a list of exceptions, and in another without. */
function gemini({ NO_PROXY, no_proxy }: Variables): NetworkRules {
  const single = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'];
  const hasExceptions = !!(NO_PROXY || no_proxy);
  return {
    ...COMMON_RULES,
    httpProxy: hasExceptions ? ['http_proxy', 'HTTP_PROXY'] : single,
    httpsProxy: hasExceptions ? ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'] : single,
    noProxy: ['NO_PROXY', 'no_proxy'],
    noProxyForms: ['wildcard', 'port'],
    alwaysTunnels: true,
    systemAuthorities: false,
    refusesUserInfo: true,
  };
}

/** A client that cannot be run is taken to do as most programs do. */
const ASSUMED: NetworkRules = { ...COMMON_RULES, sparesLoopback: true };

const RULES = new Map<string, (variables: Variables) => NetworkRules>([
  ['claude-code', () => CLAUDE_CODE],
  ['opencode', () => COMMON_RULES],
  ['codex', () => inRust('CODEX_CA_CERTIFICATE')],
  ['grok', () => inRust('GROK_EXTRA_CA_BUNDLE')],
  ['gemini', gemini],
  ['vscode', () => ({ ...ASSUMED, takesSockets: true })],
]);

export const networkRulesOf = (client: string, variables: Variables): NetworkRules =>
  RULES.get(client)?.(variables) ?? ASSUMED;
