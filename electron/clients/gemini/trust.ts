import type { Problem, Rule } from '../../../shared/inventory/inventory.ts';
import { entriesOf } from '../../base/json.ts';
import { realPathOf } from '../../files/config-files.ts';
import type { Site } from '../kit/client.ts';
import { isWithin } from '../kit/config/folders.ts';
import { takesTrustAsGiven } from '../kit/config/scopes.ts';
import { readJson, WILL_NOT_START } from './json-file.ts';

const LEVELS: readonly unknown[] = ['TRUST_FOLDER', 'TRUST_PARENT', 'DO_NOT_TRUST'];

function covers({ environment: { platform }, project }: Site, folder: string): boolean {
  const comparable = (path: string): string =>
    platform === 'linux' ? realPathOf(path) : realPathOf(path).toLowerCase();
  return isWithin(comparable(folder), comparable(project), platform);
}

/** What keeps Gemini CLI from trusting the project folder. Null where it trusts it. */
export function distrustOf(site: Site, file: string, checksTrust: boolean, problems: Problem[]): Rule | null {
  if (takesTrustAsGiven(site)) return null;
  const { variables } = site.environment;
  const byVariable = (name: string): Rule => ({ file: name, scope: 'environment', text: `${name}=${variables[name]}` });
  if (variables.GEMINI_RESTRICTED_MODE === 'true') return byVariable('GEMINI_RESTRICTED_MODE');
  if (variables.GEMINI_CLI_TRUST_WORKSPACE === 'false') return byVariable('GEMINI_CLI_TRUST_WORKSPACE');
  if (variables.GEMINI_CLI_TRUST_WORKSPACE === 'true' || !checksTrust) return null;

  const folders = entriesOf(readJson(site, file, { comments: true, effect: WILL_NOT_START }, problems));
  for (const [folder] of folders.filter(([, level]) => !LEVELS.includes(level))) {
    const message = `The trust level of ${folder} is unknown. ${WILL_NOT_START} Use one of ${LEVELS.join(', ')}.`;
    problems.push({ kind: 'broken', file, message });
  }
  const { dirname, resolve } = site.paths;
  const [nearest] = folders
    .filter(([folder, level]) =>
      covers(site, resolve(site.project, level === 'TRUST_PARENT' ? dirname(folder) : folder)),
    )
    .sort(([a], [b]) => b.length - a.length);
  if (nearest?.[1] === 'TRUST_FOLDER' || nearest?.[1] === 'TRUST_PARENT') return null;
  const text = nearest ? `"${nearest[0]}": "${nearest[1]}"` : 'The lack of trust in this folder';
  return { file, scope: 'user', text };
}

export function untrustedNotice({ file, scope, text }: Rule): Problem {
  const step = scope === 'environment' ? `Unset ${text}` : 'Start gemini here and trust the folder (/permissions)';
  const message = `Gemini CLI does not trust this folder, so it starts no server here, not even your own, and skips the project's settings. None of that is counted. ${step} to bring them in.`;
  return { kind: 'notice', file, message };
}
