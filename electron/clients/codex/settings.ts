// The settings that change what Codex sends, beside its servers and the built-ins that Tare switches.
import type { Unmodelled } from '../kit/config/unmodelled.ts';
import { type Variations, variationsIn } from '../kit/pricing/effects.ts';
import type { Config } from './config.ts';

export const VARIATIONS: Variations = {
  'tools.update_plan.enabled': true,
  'tools.experimental_request_user_input.enabled': false,
  'features.sleep_tool': false,
  'features.defer_goal_tools': false,
  'features.model_catalog_lookup': false,
  'features.unified_exec_tty': false,
  'features.unified_image_budget': false,
};

/** The names of the measured effects that hold. */
export function effectsIn({ site, layers }: Config): string[] {
  const keys = variationsIn(layers, VARIATIONS);
  return site.session === 'interactive' ? ['interactive', ...keys] : keys;
}

const features = (names: string): string => names.replace(/\S+/g, 'features.$&');

export const UNMODELLED: readonly Unmodelled[] = [
  { keys: 'model_catalog_json', effect: 'can change how a model loads tools' },
  { keys: 'memories.dedicated_tools', effect: 'adds built-ins for the memories' },
  { keys: 'tools.web_search.*', effect: 'adds its value to web_search' },
  {
    keys: features(`code_mode code_mode_only code_mode_only_strict_3p_tools code_mode_all_tools_schema
      code_mode_schema_composition code_mode_tool_search non_prefixed_mcp_tool_names omit_tool_namespace_descriptions`),
    effect: "can change how the servers' tools are sent",
  },
  { keys: features('deferred_tool_world_state'), usual: true, effect: 'changes how the servers are listed' },
  {
    keys: features(`multi_agent_v2 current_time_reminder defer_current_time_tool defer_environment_context
      deferred_executor exec_permission_approvals executor_capability_discovery_v2 multi_env_copy_file
      multi_environment_mcp per_environment_context request_permissions_tool default_mode_request_user_input
      send_message_to_user_async standalone_web_search token_budget rollout_budget context_management config_tools
      agent_message_board multi_agent_v2_dynamic_tools`),
    effect: 'can add, remove or reword built-ins',
  },
  {
    keys: features('model_catalog_in_context hide_model_catalog_in_context'),
    usual: true,
    effect: 'can reword built-ins',
  },
];
