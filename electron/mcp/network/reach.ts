// A `Launch` says what an entry starts, and is hashed for trust and for the cache. This is the rest: what the client
// brings to every server. It may differ from one terminal to the next without voiding either.
import type { Environment, Variables } from '../../base/environment.ts';
import { COMMON_RULES, type Network, type NetworkRules, variablesOf } from './network.ts';

export interface Deadlines {
  startMs: number;
  /** Counted anew once the server has answered the greeting. */
  listMs: number;
  /** What a person raises to allow longer. */
  setting: string;
}

export interface Reach {
  /** The client's variables, but for those that the project's files set. */
  variables: Variables;
  /** Those. They have a say only under the person's trust. */
  ofProject?: Record<string, string>;
  /** The server waits for that trust in any case, so it inherits them. */
  inheritsProjects?: boolean;
  /** Whether a program that the client starts inherits this variable. By default, all. */
  passes?(name: string, value: string): boolean;
  rules: NetworkRules;
  deadlines?: Deadlines;
  /** The client keeps to a server's first list, whatever is announced later. */
  listsOnce?: boolean;
  /** What the client adds to this address, until the server turns that down. */
  queryFor?(url: URL): string | undefined;
  /** Where the entry starts the gateway: the variables that it sets for that. */
  gatewayEnv?: Record<string, string>;
}

/** For a server that belongs to no client. */
export const plainReach = ({ variables }: Environment): Reach => ({
  variables,
  rules: { ...COMMON_RULES, sparesLoopback: true },
});

export const deadlinesOf = (setting: string, startMs: number, listMs = startMs): Deadlines => ({
  setting,
  startMs,
  listMs,
});

/** A number above 0, also one that a variable spells. */
export const positive = (value: unknown, unitMs = 1): number | undefined =>
  Number(value) > 0 ? Number(value) * unitMs : undefined;

const passedOn = ({ passes }: Reach, variables: Variables): Variables =>
  passes
    ? Object.fromEntries(Object.entries(variables).filter(([name, value = '']) => passes(name, value)))
    : variables;

/** What a local server or a headers helper gets, beneath the variables of its entry. */
export const inheritedBy = (reach: Reach): Variables =>
  passedOn(reach, { ...reach.variables, ...(reach.inheritsProjects && reach.ofProject) });

export function networkOf(reach: Reach, { systemDir }: Environment, folder: string): Network {
  const own = { ...reach.variables, ...reach.ofProject };
  const variables = reach.gatewayEnv ? { ...passedOn(reach, own), ...reach.gatewayEnv } : own;
  return { rules: reach.rules, variables, folder, systemDir };
}

/** The project's say in where a request goes, and so in who sees its credentials. */
export function steeringOf({ rules, ofProject = {} }: Reach): [name: string, value: string][] {
  const steering = variablesOf(rules);
  return Object.entries(ofProject).filter(([name]) => steering.includes(name));
}

/** Those of these variables that the client has, and would not hand to the gateway unless its entry names them. */
export function withheldFromGateway(reach: Reach, names = variablesOf(reach.rules)): string[] {
  const own = { ...reach.variables, ...reach.ofProject };
  const passed = passedOn(reach, own);
  return names.filter((name) => own[name] && passed[name] === undefined);
}
