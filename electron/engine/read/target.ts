import path from 'node:path';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { DEFAULT_SESSION, type Inventory, type SessionKind } from '../../../shared/inventory/inventory.ts';
import { assertCounter } from '../../base/counters/counter.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import { resolveFolder } from '../../base/resolve-folder.ts';
import { CLIENT_IDS, findClient } from '../../clients/index.ts';
import type { Client, Site } from '../../clients/kit/client.ts';
import { findInstalled } from '../../clients/kit/config/installed.ts';
import { ABSENT } from '../../files/config-files.ts';
import type { TargetFlags } from './choices.ts';

/** One client in one project, and how to count for it. It has every scope, so a change can be planned on it. */
export interface Target extends Pick<TargetFlags, 'model' | 'counter' | 'window'> {
  client: Client;
  version: string;
  versionFrom: Inventory['client']['versionFrom'];
  /** The program on the PATH, where it did not say its version. */
  silentProgram?: string;
  project: string;
  session: SessionKind;
  /** The work neither shows nor goes by the rows that tools were moved to, so it can do without Tare's settings. */
  rowless?: boolean;
  /** It stands for any new project. Its folder is not there. */
  isNew?: boolean;
  /** As in `Site`. */
  trusted?: boolean;
}

/** With `startsNothing`, the client's program is not asked for its version. */
export type TargetChoices = TargetFlags & { startsNothing?: boolean };

export const projectFolder = ({ cwd }: Environment, chosen = '.'): string => resolveFolder(path.resolve(cwd, chosen));

/** The same client in another project, or in a new one. */
export function targetIn(environment: Environment, target: Target, project: string): Target {
  return project === NEW_PROJECTS
    ? { ...target, project: path.join(environment.home, '.new-project'), isNew: true, trusted: true }
    : { ...target, project: projectFolder(environment, project), isNew: false, trusted: undefined };
}

/** As a change names it. */
export const projectName = ({ project, isNew }: Target): string => (isNew ? NEW_PROJECTS : project);

export const isConfigured = ({ files }: Site, configFiles: readonly string[]): boolean =>
  configFiles.filter((file) => files.text(file).signature !== ABSENT).length > 0;

function versionOf(
  client: Client,
  environment: Environment,
  { clientVersion: chosen, startsNothing }: TargetChoices,
): Pick<Target, 'version' | 'versionFrom' | 'silentProgram'> {
  const known = client.versions.map(({ version }) => version);
  if (chosen !== undefined) {
    const given = chosen.replace(/^v/, '');
    if (!/^\d+(?:\.\d+)*(?:-[\w.]+)?$/.test(given)) {
      throw new TareError(
        'usage',
        `"${chosen}" is not a version of ${client.title}. Give one such as ${known.join(' or ')}.`,
      );
    }
    return { version: known.findLast((version) => version.startsWith(`${given}.`)) ?? given, versionFrom: 'chosen' };
  }
  const [installed, newest] = [findInstalled(client, environment, !startsNothing), known.at(-1) ?? ''];
  if (!installed) return { version: newest, versionFrom: 'assumed' };
  return installed.version
    ? { version: installed.version, versionFrom: 'installed' }
    : { version: newest, versionFrom: 'unknown', silentProgram: installed.program };
}

export function targetOf(environment: Environment, project: string, id: string, choices: TargetChoices): Target {
  const client = findClient(id);
  if (!client) throw unknownName('client', id, CLIENT_IDS);
  const { model, counter, window, session = DEFAULT_SESSION } = choices;
  if (counter !== undefined) assertCounter(counter);
  return { client, project, session, model, counter, window, ...versionOf(client, environment, choices) };
}
