// How `tare run` tells the gateways of a session what their client was started with.
import path from 'node:path';
import type { Environment } from '../../../base/environment.ts';
import { isObject, stringsOf, valueAt } from '../../../base/json.ts';
import type { ConfigFiles } from '../../../files/config-files.ts';
import { SESSION_VARIABLE } from '../../../slim/entry/variables.ts';
import type { Site } from '../client.ts';

type Invocation = NonNullable<Site['invocation']>;

export const settingsIn = (folder: string): string => path.join(folder, 'settings.json');

export const commandIn = (folder: string): string => path.join(folder, 'command.json');

export const sessionVariable = ({ file }: Invocation): Record<string, string> => ({
  [SESSION_VARIABLE]: path.dirname(file),
});

/** Undefined outside `tare run`. Null where there is a session, and its files cannot be read. */
export function invocationOf(
  client: string,
  { variables }: Environment,
  files: ConfigFiles,
): Invocation | undefined | null {
  const folder = variables[SESSION_VARIABLE];
  if (!folder) return undefined;
  const [command, file] = [files.json(commandIn(folder)).value, settingsIn(folder)];
  if (!isObject(command) || !isObject(files.json(file).value)) return null;
  // A session may start another client, which inherits the variable.
  return command.client === client ? { file, args: stringsOf(valueAt(command, 'args')) } : undefined;
}
