import { parseEnv } from 'node:util';
import type { Variables } from '../../base/environment.ts';
import { variableIn } from '../../base/environment.ts';
import type { Site } from '../kit/client.ts';
import { Expansion } from '../kit/config/expansion.ts';
import { foldersUp } from '../kit/config/folders.ts';
import { counts } from '../kit/config/scopes.ts';

export const VARIABLE = /\$(?:(?<bare>\w+)|\{(?<name>[^}]+?)(?::-(?<fallback>[^}]*))?\})/g;

export interface Dotenv {
  file: string;
  values: Variables;
  /** It is not one of the user's own two. */
  fromProject: boolean;
}

/** Gemini CLI loads one .env file: the nearest. */
export function findDotenv(site: Site, home: string, ignoreLocal: boolean): Dotenv | null {
  const { join } = site.paths;
  const candidates = [...foldersUp(site), home].flatMap((folder) => {
    const fromProject = folder !== home;
    if (!counts(site, fromProject ? 'local' : 'user')) return [];
    const files = [join(folder, '.gemini', '.env'), ...(fromProject && ignoreLocal ? [] : [join(folder, '.env')])];
    return files.map((file) => ({ file, fromProject }));
  });
  const found = candidates.find(({ file }) => site.files.exists(file));
  return found ? { ...found, values: { ...parseEnv(site.files.text(found.file).text ?? '') } } : null;
}

export const variablesIn = (value: unknown): string[] => [
  ...new Set([...JSON.stringify(value).matchAll(VARIABLE)].map(([, bare, braced]) => bare ?? braced ?? '')),
];

/** An empty variable takes the default too. A missing one stays as written. */
export function expansionWith(variables: Variables, platform: NodeJS.Platform): Expansion {
  return new Expansion((text, note) =>
    text.replace(VARIABLE, (written, bare: string | undefined, braced: string, fallback: string | undefined) => {
      const name = bare ?? braced;
      const set = variableIn({ variables, platform }, name);
      const value = set || (fallback ?? set);
      note(name, value);
      return value ?? written;
    }),
  );
}

/** The values of `env` and `headers` get a second pass, which empties a variable that is missing. */
export const withoutMissing = (text: string, variables: Variables, platform: NodeJS.Platform): string =>
  text.replace(VARIABLE, (written, bare: string | undefined, braced: string, fallback: string | undefined) =>
    fallback !== undefined || variableIn({ variables, platform }, bare ?? braced) !== undefined ? written : '',
  );
