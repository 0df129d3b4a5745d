import { entriesOf, parsed, valueAt } from '../../base/json.ts';
import { decidingLayer, sourceOf } from '../kit/config/layers.ts';
import { GUARD_TIMEOUT, type GuardPlace } from '../kit/guard-place.ts';
import { headLines, unlessUnreadable } from '../kit/history/opening.ts';
import type { Config } from './config.ts';
import { userFile } from './locations.ts';

const MANAGED_ONLY = 'allow_managed_hooks_only';

function silencedBy({ layers, requirements }: Config): GuardPlace['silencedBy'] {
  if (valueAt(requirements.value, MANAGED_ONLY) === true)
    return { ...sourceOf(requirements), text: `${MANAGED_ONLY} = true` };
  const layer = decidingLayer(layers, 'features', 'hooks');
  const isOff = layer && valueAt(layer.value, 'features', 'hooks') === false;
  return isOff ? { ...sourceOf(layer), text: 'features.hooks = false' } : null;
}

/** `codex exec` shows no hook's line, and only its transcript says that it is the one running. */
function isExec(input: unknown): boolean {
  const [first] = unlessUnreadable(() => [...headLines(String(valueAt(input, 'transcript_path')))]) ?? [];
  return valueAt(parsed(String(first)), 'payload', 'source') === 'exec';
}

export function guardPlace(config: Config): GuardPlace {
  const { site, home } = config;
  const [inline, beside] = [userFile(site), site.paths.join(home, 'hooks.json')];
  // Codex warns at every start where both files have hooks.
  const hasInline = entriesOf(valueAt(site.files.json(inline).value, 'hooks')).some(([, groups]) =>
    Array.isArray(groups),
  );
  return {
    files: hasInline ? [inline, beside] : [beside, inline],
    groupOf: (command) => ({ matcher: 'startup', hooks: [{ type: 'command', command, timeout: GUARD_TIMEOUT }] }),
    silencedBy: silencedBy(config),
    note: 'Codex runs a new hook only once you trust it, and asks at its next start.',
    showsLine: (input) => !isExec(input()),
  };
}
