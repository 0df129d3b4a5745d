import { entriesOf, isString, valueAt } from '../../base/json.ts';
import {
  type Check,
  either,
  FLAG,
  type KeyChecks,
  keyFlaw,
  LIST,
  NUMBER,
  OBJECT,
  oneOf,
  POSITIVE,
  TEXT,
  TEXTS,
} from '../kit/config/checks.ts';

const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'];

const COMMAND: Check = [
  'an object with "type": "command" and a "command"',
  (value) => valueAt(value, 'type') === 'command' && isString(valueAt(value, 'command')),
];

/** The keys known to void the whole file when their value is wrong. Claude Code forgives some others. */
const KEYS: KeyChecks = [
  [
    TEXT,
    `$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory awsAuthRefresh
    awsCredentialExport claudeMd gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle
    plansDirectory pluginTrustMessage prUrlTemplate`,
  ],
  [
    FLAG,
    `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly alwaysThinkingEnabled
    autoCompactEnabled autoMemoryEnabled awaySummaryEnabled channelsEnabled disableAgentView disableAllHooks
    disableSkillShellExecution enableAllProjectMcpServers fastMode fastModePerSessionOptIn includeCoAuthoredBy
    includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore sandbox.enabled
    showClearContextOnPlanAccept showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt
    skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalProgressBarEnabled useAutoModeDuringPlan
    verbose voiceEnabled`,
  ],
  [
    OBJECT,
    `autoMode enabledPlugins env modelOverrides permissions pluginConfigs sandbox sandbox.network skillOverrides
    voice worktree`,
  ],
  [
    LIST,
    `allowedChannelPlugins blockedMarketplaces permissions.allow permissions.ask permissions.deny sshConfigs
    strictKnownMarketplaces`,
  ],
  [
    TEXTS,
    `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements httpHookAllowedEnvVars
    permissions.additionalDirectories sandbox.excludedCommands`,
  ],
  [COMMAND, 'fileSuggestion statusLine'],
  [oneOf('disable'), 'disableAutoMode disableDeepLinkRegistration permissions.disableBypassPermissionsMode'],
  [oneOf(...MODES), 'permissions.defaultMode'],
  [oneOf('latest', 'stable', 'rc'), 'autoUpdatesChannel'],
  [oneOf('bash', 'powershell'), 'defaultShell'],
  [oneOf('default', 'fullscreen'), 'tui'],
  [oneOf('on', 'off', 'name-only', 'user-invocable-only'), 'skillOverrides.*'],
  [NUMBER, 'feedbackSurveyRate'],
  [POSITIVE, 'cleanupPeriodDays'],
  [either(OBJECT, FLAG), 'attribution'],
  [
    ['a list of strings', (value) => isString(value) || TEXTS[1](value)],
    'disabledMcpjsonServers enabledMcpjsonServers forceLoginOrgUUID',
  ],
  [
    [
      'an object with "mode" and "verbs"',
      (value) => isString(valueAt(value, 'mode')) && TEXTS[1](valueAt(value, 'verbs')),
    ],
    'spinnerVerbs',
  ],
  [
    ['true or false for each plugin', (value) => entriesOf(value).every(([, on]) => FLAG[1](on) || TEXTS[1](on))],
    'enabledPlugins',
  ],
];

/** Why Claude Code would ignore a settings file that parses, if so. */
export const voidingFlaw = (settings: unknown): string | undefined => keyFlaw(settings, KEYS);
