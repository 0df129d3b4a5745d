import {
  formatList,
  formatOtherSignIn,
  formatServerState,
  formatSignOut,
  plainLine,
  plural,
} from '../../../shared/inventory/format.ts';
import type { SignIn } from '../../../shared/inventory/inventory.ts';
import { WITHOUT_SIGN_IN } from '../../../shared/slim.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { maskOf, maskOfValues } from '../../base/secrets.ts';
import type { Reading } from '../../engine/read/engine.ts';
import { signIn, signOut, signOutOther } from '../../features/sign-in/actions.ts';
import { isNamed, otherSignIns, shownSignIn } from '../../features/sign-in/others.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import { idOf, takesSignIn } from '../../mcp/sign-in/grant.ts';
import { agrees, askForTrust, canAsk } from '../common/connecting.ts';
import { type Context, openRowlessContext } from '../common/context.ts';
import { serverNamed } from '../common/names.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';

function contextFor(environment: Environment, options: Options): Promise<Context> {
  if (options.dryRun) throw new TareError('usage', 'Signing in or out has no diff to show. Leave out --dry-run.');
  return openRowlessContext(environment, options);
}

function whereKept({ keptIn, file }: SignIn): string {
  if (keptIn === 'keyring') return "The tokens are in the system's keyring.";
  if (keptIn === 'file') return `The tokens are in ${file}, unencrypted and readable by you alone.`;
  return 'Tare found no keyring that it can use, so the tokens lasted only for this listing. To keep them in a private file, sign in with --token-file.';
}

export async function signInTo(
  environment: Environment,
  options: Options & { tokenFile?: boolean; oauthScope?: string },
  [name = '']: string[],
): Promise<number> {
  const context = await contextFor(environment, options);
  const { engine, target } = context;
  const before = await engine.load(target);
  const asked = serverNamed(before.inventory, name);
  if (asked.signIn && asked.untrusted && !options.trust) {
    if (canAsk(options)) await askForTrust(context, [asked]);
    else
      warn([`This project decides where ${plainLine(name)} is: ${asked.command}`, 'If you trust that, add --trust.']);
  }

  // The broader mask would take the address's random parts for secrets, and break it.
  const mask = maskOfValues(before.setup.servers.flatMap(secretsIn));
  const signedIn = await signIn(engine, before, name, {
    trustAll: options.trust,
    tokenFile: options.tokenFile,
    scope: options.oauthScope,
    deadlineMs: timeoutOf(options),
    onWaiting: ({ address, browserFailed }) =>
      warn(
        browserFailed
          ? ['No browser could be started. Open that address yourself, on this machine.']
          : [`Sign in to ${plainLine(name)} in your browser, at:`, `  ${mask(address ?? '')}`],
      ),
  });

  const { inventory } = await engine.price(before);
  const server = serverNamed(inventory, name);
  const problem = server.signIn?.problem ?? server.error?.message;
  if (!signedIn || !server.signIn) throw new TareError('refused', `${plainLine(name)}: ${problem}`);
  const listed = server.measuredAt !== null && !problem;
  const tools = listed ? inventory.tools.filter((tool) => tool.server === name).length : null;
  if (options.json) printJson({ server: name, keptIn: server.signIn.keptIn, state: server.state, tools, problem });
  else {
    const outcome = tools === null ? formatServerState(server, Date.now()) : plural(tools, 'tool');
    print([`Signed in to ${plainLine(name)} · ${outcome}`, problem ?? whereKept(server.signIn)]);
  }
  return listed ? EXIT.done : EXIT.unmeasured;
}

/** A gateway has no sign-in but Tare's. At a terminal, the person can still think better of it. */
async function warnOfGateways(ids: string[], { site }: Reading, options: Options): Promise<void> {
  const users =
    ids.length > 0 ? await (await import('../../features/sign-in/dependents.ts')).gatewaysUsing(ids, site) : [];
  if (users.length === 0) return;
  warn([`The gateway uses this sign-in for ${plainLine(formatList(users))}. ${WITHOUT_SIGN_IN}`]);
  if (canAsk(options) && !(await agrees('Sign out all the same? [y/N] ')))
    throw new TareError('refused', 'You are still signed in.');
}

export async function signOutOf(environment: Environment, options: Options, [name = '']: string[]): Promise<number> {
  const { engine, target } = await contextFor(environment, options);
  const reading = await engine.read(target);
  const { servers } = reading.setup;
  const others = otherSignIns(engine, servers);
  const meant = others.filter((other) => isNamed(other, name, target));
  const entry = servers.find((server) => server.name === name);
  const left = others.filter((other) => !meant.includes(other)).map(shownSignIn);
  if (meant.length === 0 && !(entry && engine.signIns.stateOf(entry.launch)?.keptIn))
    warn(
      left.map((other) => `Tare is signed in to ${formatOtherSignIn(other)}. To end that: tare sign-out ${other.id}`),
    );

  const kept =
    entry && takesSignIn(entry.launch) && engine.signIns.stateOf(entry.launch)?.keptIn ? [idOf(entry.launch.url)] : [];
  await warnOfGateways([...kept, ...meant.map(({ id }) => id)], reading, options);
  const ended: [name: string, outcome: { revoked: boolean } | null][] = [];
  if (meant.length === 0 || (entry && entry.launch.transport !== 'stdio'))
    ended.push([name, await signOut(engine, reading, name)]);
  for (const other of meant)
    ended.push([formatOtherSignIn(shownSignIn(other)), await signOutOther(engine, reading, other.id)]);
  const done = ended.filter(([, outcome]) => outcome);
  const revoked = done.length > 0 && done.every(([, outcome]) => outcome?.revoked);
  if (options.json) printJson({ server: entry ? name : maskOf([])(name), signedOut: done.length > 0, revoked });
  else print((done.length > 0 ? done : ended).map(([which, outcome]) => formatSignOut(which, outcome)));
  return EXIT.done;
}
