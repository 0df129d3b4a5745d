// From Claude Code's reference of settings and variables: what changes its tools, loading or window, and is not priced.
import type { Unmodelled } from '../kit/config/unmodelled.ts';

export const UNMODELLED: readonly Unmodelled[] = [
  { variables: 'CLAUDE_CODE_SIMPLE', effect: 'leaves Claude Code three built-ins and no configured server' },
  { variables: 'CLAUDE_CODE_SAFE_MODE', effect: 'keeps Claude Code from loading servers and plugins' },
  { variables: 'CLAUDE_CODE_RESTRICTED', effect: 'takes built-ins and settings away from Claude Code' },
  { keys: 'strictPluginOnlyCustomization', effect: "can keep Claude Code to plugins' and managed servers" },
  { keys: 'policyHelper', effect: 'gives Claude Code managed settings that Tare cannot read' },
  { variables: 'CLAUDE_CODE_PLUGIN_SEED_DIR CLAUDE_CODE_PLUGIN_DIRS', effect: 'can bring plugins with servers' },
  { variables: 'CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT', usual: '', effect: "chooses the length of Claude Code's built-ins" },
  { variables: 'CLAUDE_CODE_ENABLE_TASKS', usual: true, effect: 'puts TodoWrite in place of the four task tools' },
  { variables: 'CLAUDE_CODE_DISABLE_ATTACHMENTS', effect: 'takes lists out of the request' },
  { variables: 'CLAUDE_CODE_EXTRA_BODY', effect: 'is merged into every request' },
  { variables: 'CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING', effect: 'adds a key to every definition' },
  {
    keys: 'advisorModel enableArtifact agentPushNotifEnabled remoteControlAtStartup channelsEnabled',
    variables: 'CLAUDE_CODE_USE_POWERSHELL_TOOL ENABLE_LSP_TOOL CLAUDE_CODE_ENABLE_CFC CLAUDE_CODE_REMOTE',
    effect: 'can add tools, depending on the account and the machine',
  },
  {
    keys: 'sandbox.enabled workflowSizeGuideline ultracode',
    variables: 'BASH_DEFAULT_TIMEOUT_MS BASH_MAX_TIMEOUT_MS CLAUDE_CODE_PERFORCE_MODE',
    effect: 'can reword a built-in',
  },
  {
    keys: 'availableModels',
    variables: 'CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST',
    effect: 'can make Claude Code start on another model',
  },
  {
    variables: 'CLAUDE_CODE_USE_MANTLE CLAUDE_CODE_USE_ANTHROPIC_AWS CLAUDE_CODE_USE_GATEWAY',
    effect: 'chooses a provider that can change the model, the built-ins and tool search',
  },
  { variables: 'CLAUDE_CODE_USE_FOUNDRY', effect: 'ends tool search where the deployment is hosted on Azure' },
  {
    keys: 'autoCompactWindow',
    variables: 'CLAUDE_CODE_AUTO_COMPACT_WINDOW CLAUDE_AUTOCOMPACT_PCT_OVERRIDE',
    effect: 'moves the point at which Claude Code compacts a conversation',
  },
];
