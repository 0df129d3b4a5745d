// The items for Verify's copy. It has no plugins, and no memories, for which Codex would start an agent.
import path from 'node:path';
import { stringify } from 'smol-toml';
import { type JsonObject, stringsOf } from '../../base/json.ts';
import { merged, nested, setting } from '../kit/config/layers.ts';
import { mirrored } from '../kit/items/mirror.ts';
import type { Stage } from '../kit/verify-adapter.ts';
import type { Config } from './config.ts';
import { readRoles } from './items/roles.ts';

const KEYS = `developer_instructions model_context_window project_doc_max_bytes features.omit_skill_descriptions
  skills.bundled.enabled skills.include_instructions skills.max_context_tokens`.split(/\s+/);

/** The files, and the keys for the user's config. */
export function copyOfItems(config: Config, stage: Stage): { files: Record<string, string>; settings: unknown } {
  const { layers, home } = config;
  const { inventory, placeOf } = stage;
  const files = mirrored(stage, (file, { name, parent }) =>
    parent === null && name !== 'memories' ? placeOf(file) : undefined,
  );
  for (const [at, { name, description, model, effort }] of readRoles(config).roles.entries()) {
    const role = { name, description, developer_instructions: 'None.', model, model_reasoning_effort: effort };
    files[path.join(placeOf(home), 'agents', `${at}.toml`)] = stringify(role);
  }
  const prompt = inventory.items.find(({ id }) => id === 'other:model_instructions_file')?.source?.file;
  const fallbacks = stringsOf(setting(layers, 'project_doc_fallback_filenames'));
  const off = inventory.items.filter(({ kind, enabled }) => kind === 'skill' && !enabled);
  const derived: JsonObject = {
    // A path could lead out of the copy.
    project_doc_fallback_filenames: fallbacks.filter((name) => path.basename(name) === name),
    ...(prompt && placeOf(prompt) in files && { model_instructions_file: placeOf(prompt) }),
    skills: { config: off.map(({ name }) => ({ name, enabled: false })) },
  };
  const stated = KEYS.map((key) => key.split('.')).flatMap((keys) => {
    const value = setting(layers, ...keys);
    return value === undefined ? [] : [nested(keys, value)];
  });
  return { files, settings: stated.reduce(merged, derived) };
}
