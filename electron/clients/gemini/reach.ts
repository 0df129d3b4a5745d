import type { Source } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, stringMapOf, stringsOf } from '../../base/json.ts';
import { deadlinesOf, positive, type Reach } from '../../mcp/network/reach.ts';
import { setting } from '../kit/config/layers.ts';
import { networkRulesOf } from '../kit/config/networks.ts';
import type { Config } from './config.ts';

export const DEFAULT_DEADLINE_MS = 600_000;

const BASIC =
  /^(?:PATH|SYSTEMROOT|COMSPEC|PATHEXT|WINDIR|TEMP|TMP|USERPROFILE|SYSTEMDRIVE|HOME|LANG|SHELL|TMPDIR|USER|LOGNAME|(?:COLOR)?TERM)$/;
const OF_A_WORKFLOW =
  /^(?:ADDITIONAL_CONTEXT|AVAILABLE_LABELS|BRANCH_NAME|DESCRIPTION|EVENT_NAME|GITHUB_ENV|IS_PULL_REQUEST|ISSUES_TO_TRIAGE|ISSUE_(?:BODY|NUMBER|TITLE)|PULL_REQUEST_NUMBER|REPOSITORY|TITLE|TRIGGERING_ACTOR)$/;
const SECRET_NAME =
  /TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT|^(?:(?:AZURE_)?CLIENT_ID|DB_URI|CONNECTION_STRING|AWS_DEFAULT_REGION|AZURE_TENANT_ID|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|DATABASE_URL|GOOGLE_CLOUD_(?:PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID)$/;
const SECRET_VALUE =
  /-----BEGIN (?:(?:RSA|OPENSSH|EC|PGP) PRIVATE KEY|CERTIFICATE)-----|(?:https?|ftp|smtp):\/\/[^:\s]{1,1024}:[^@\s]{1,1024}@|(?:gh[pousr]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA[A-Z\d]{16}|eyJ[\w-]{0,10240}\.[\w-]{0,10240}\.|[sr]k_(?:live|test)_[\da-z]{24}|xox[abpr]-[a-z\d-]/i;

/** A server inherits nothing that looks secret. In a GitHub workflow it inherits only what is known to be plain. */
function passesOn({ layers, variables }: Config): NonNullable<Reach['passes']> {
  const [allowed, blocked] = ['allowed', 'blocked'].map((key) =>
    stringsOf(setting(layers, 'security', 'environmentVariableRedaction', key)).map((name) => name.toUpperCase()),
  );
  const inWorkflow = !!variables.GITHUB_SHA || variables.SURFACE === 'Github';
  return (written, value) => {
    const name = written.toUpperCase();
    if (name.startsWith('GEMINI_CLI_')) return true;
    if (SECRET_VALUE.test(value)) return false;
    if (name.startsWith('GIT_CONFIG_') || allowed?.includes(name)) return true;
    if (blocked?.includes(name)) return false;
    return BASIC.test(name) || OF_A_WORKFLOW.test(name) || !(inWorkflow || SECRET_NAME.test(name));
  };
}

export function reachOf(config: Config, source: Source, entry: JsonObject): Reach {
  const { dotenv, site } = config;
  const own = site.environment.variables;
  const loaded = Object.entries(stringMapOf(dotenv?.values)).filter(([name]) => own[name] === undefined);
  return {
    variables: dotenv?.fromProject ? own : config.variables,
    ...(dotenv?.fromProject && { ofProject: Object.fromEntries(loaded) }),
    inheritsProjects: source.scope === 'project',
    passes: passesOn(config),
    rules: networkRulesOf('gemini', config.variables),
    deadlines: deadlinesOf('"timeout" in its entry', positive(entry.timeout) ?? DEFAULT_DEADLINE_MS),
  };
}
