import { parseArgs } from 'node:util';
import { parseTokens } from '../../../shared/budget/budget.ts';
import { SESSIONS, type SessionKind } from '../../../shared/inventory/inventory.ts';
import { TareError } from '../../base/errors.ts';
import { isString } from '../../base/json.ts';

/** What a person has chosen. Whatever is left out has its default. */
export interface TargetFlags {
  client?: string;
  clientVersion?: string;
  project?: string;
  session?: SessionKind;
  model?: string;
  counter?: string;
  window?: number;
  demo?: boolean;
}

/** 128000, 128K or 1M. */
export function parseWindow(text: string): number {
  const size = parseTokens(text);
  if (!size)
    throw new TareError('usage', `"${text}" is not a window size. Give a number of tokens, such as 128000 or 128K.`);
  return size;
}

function parseSession(text: string): SessionKind {
  const session = SESSIONS.find((known) => known === text);
  if (!session) throw new TareError('usage', `"${text}" is not a kind of session. Give ${SESSIONS.join(' or ')}.`);
  return session;
}

/** Reads the window's arguments, among which Electron and its launchers put their own. */
export function parseTargetFlags(argv: string[]): TargetFlags {
  const text = { type: 'string' } as const;
  const options = {
    client: text,
    'client-version': text,
    project: text,
    session: text,
    model: text,
    counter: text,
    window: text,
  };
  const { values } = parseArgs({ args: argv, strict: false, options: { ...options, demo: { type: 'boolean' } } });
  const given = (name: keyof typeof options): string | undefined => (isString(values[name]) ? values[name] : undefined);
  const window = given('window');
  const session = given('session');
  return {
    client: given('client'),
    clientVersion: given('client-version'),
    project: given('project'),
    session: session === undefined ? undefined : parseSession(session),
    model: given('model'),
    counter: given('counter'),
    window: window === undefined ? undefined : parseWindow(window),
    demo: values.demo === true,
  };
}

/** Without the choices that were not made, so that they do not hide earlier ones when spread. */
export const given = <Value extends object>(values: Value): Partial<Value> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Value>;
