import { isatty } from 'node:tty';
import { formatCount, formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { handOver } from '../../base/processes/hand-over.ts';
import { settingsIn } from '../../clients/kit/config/invocation.ts';
import { projectFolder, targetOf } from '../../engine/read/target.ts';
import { profileNamed } from '../../engine/stores/profiles.ts';
import { totalsJson } from '../../features/report/json.ts';
import { unknownParts } from '../../features/report/request.ts';
import { newSessionFolder, writeSession } from '../../features/run/folder.ts';
import { assertPassable, clientProgram } from '../../features/run/program.ts';
import { planSession, readCommand, type Session } from '../../features/run/session.ts';
import { connectIfAsked, openEngine } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, flushOutput, printJson, warn } from '../common/output.ts';

const USAGE = 'tare run PROFILE -- claude';

/** The command after the `--` decides these. Before it, one was most likely meant for the client. */
const NOT_FOR_RUN = ['client', 'model', 'session', 'scope', 'demo'] as const;

function assertUsable(options: Options): void {
  const misplaced = NOT_FOR_RUN.find((name) => options[name] !== undefined);
  if (misplaced)
    throw new TareError('usage', `tare run takes no --${misplaced}. The client's own flags go after it: ${USAGE} …`);
  if (options.json && !options.dryRun)
    throw new TareError(
      'usage',
      "The output is the client's, so --json needs --dry-run. The client's own --json goes after the --.",
    );
}

function sizeLine(name: string, { inventory, totals, without }: Session, unpriced: string[]): string {
  const unknown = unknownParts(totals);
  const leftOut = [
    unknown && `${unknown} with tokens unknown${totals.unknown > 0 ? ' (add --connect)' : ''}`,
    unpriced.length > 0 && `the effect of ${formatList(unpriced)}`,
  ].filter(Boolean);
  const size = `${unknown && unpriced.length === 0 ? 'at least ' : ''}~${formatCount(totals.request)} tokens`;
  const caveat = leftOut.length > 0 ? ` That leaves out ${leftOut.join(', and ')}.` : '';
  return `${inventory.client.title} with the profile ${name}: ${size} a request, against ${formatCount(without.request)} without it.${caveat}`;
}

export async function run(
  environment: Environment,
  options: Options,
  [name, word, ...args]: string[],
): Promise<number> {
  if (name === undefined || word === undefined)
    throw new TareError('usage', `Name a profile and a client: ${USAGE}. To see the profiles: tare profile list`);
  assertUsable(options);
  const program = await clientProgram(environment, word);
  const { client, launcher } = program;
  const { folder: given, session: kind, model, unpriced } = launcher.commandOf(args, isatty(1));
  const cwd = projectFolder(environment, options.project);
  const project = projectFolder({ ...environment, cwd }, given);

  const engine = await openEngine(environment, options);
  const named = profileNamed(engine.siteOf(project), name);
  // Of what was picked in the window, only the counter says nothing of this session.
  const counter = options.counter ?? engine.settings.readIfSound()?.picks[client.id]?.counter;
  const choices = { ...options, counter, model, session: kind };
  const target = { ...targetOf(program.environment, project, client.id, choices), rowless: true };
  const folder = newSessionFolder(environment);
  const invocation = { args, file: settingsIn(folder) };
  const reading = await readCommand(engine, target, launcher, invocation);
  await connectIfAsked({ environment, engine, target, options }, reading);
  const session = await planSession(engine, await engine.price(reading), launcher, invocation, named);

  assertPassable(
    program.file,
    session.args.filter((given) => !args.includes(given)),
  );
  const { inventory, totals, without, notApplied } = session;
  if (options.json) {
    const figures = { totals: totalsJson(inventory, totals), without: totalsJson(inventory, without) };
    printJson({ profile: name, client: client.id, session: kind, ...figures, notApplied, unpriced });
  } else warn([sizeLine(name, session, unpriced), ...notApplied].map(plainLine));
  if (options.dryRun) return EXIT.done;

  await flushOutput();
  const cleanUp = launcher.needsFiles
    ? writeSession(folder, { client: client.id, args }, session.settings)
    : (): void => {};
  const variables = { ...environment.variables, ...(options.project && { PWD: cwd }), ...session.variables };
  return handOver(program.file, session.args, { ...environment, cwd, variables }, cleanUp);
}
