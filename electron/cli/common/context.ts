import { WHAT_IS_SENT } from '../../../shared/inventory/anthropic-counter.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { chooseTarget, type Wishes } from '../../engine/read/choose-target.ts';
import { clientChoices } from '../../engine/read/client-choices.ts';
import { Engine, type PricedReading, type Reading } from '../../engine/read/engine.ts';
import { projectFolder, type Target } from '../../engine/read/target.ts';
import type { Options } from './options.ts';
import { warn } from './output.ts';

export interface Context {
  /** The one that Tare runs in. With `--demo`, the engine has another. */
  environment: Environment;
  engine: Engine;
  target: Target;
  options: Options;
}

export async function engineFor(environment: Environment, { demo }: Options): Promise<Engine> {
  const own = demo ? (await import('../../features/demo/demo.ts')).demoEnvironment(environment) : environment;
  const engine = new Engine(own);
  engine.tokenizer.anthropic.beforeFirstSend = (): void => warn([WHAT_IS_SENT]);
  return engine;
}

export async function openEngine(environment: Environment, options: Options): Promise<Engine> {
  const engine = await engineFor(environment, options);
  await engine.settle();
  return engine;
}

export function wishesOf({ environment }: Engine, options: Options): Wishes {
  return { project: projectFolder(environment, options.demo ? undefined : options.project), flags: options };
}

/** Says why no client is evident. */
export function failForClient(engine: Engine, project: string): never {
  const choices = clientChoices(engine.siteOf(project));
  const configured = choices.filter((choice) => choice.configured).map(({ id }) => id);
  if (configured.length > 0) {
    // The choice may stand in a file that is damaged, which is then the thing to say.
    engine.settings.read();
    throw new TareError(
      'usage',
      `Several clients are set up here. Choose one, and Tare remembers it: --client ${configured.join(' or --client ')}.`,
    );
  }
  const places = choices.flatMap(({ lookedIn }) => lookedIn.map((file) => `  ${file}`));
  const lines = [
    'No client config was found. Tare looked for:',
    ...places,
    'Try it on the reference servers: tare list --connect --demo',
  ];
  throw new TareError('usage', lines.join('\n'));
}

/** Only a client that a person has named is remembered. */
export async function rememberClient(engine: Engine, { client, dryRun }: Options): Promise<void> {
  if (client === undefined || dryRun || engine.settings.readIfSound()?.lastClient === client) return;
  // A report must not fail because Tare's own folder cannot be written.
  await engine.settings.update((settings) => ({ ...settings, lastClient: client })).catch(() => {});
}

/** For a command that does not go by rows, and so works while Tare's settings are damaged. */
export async function openRowlessContext(
  environment: Environment,
  options: Options,
  opened?: Engine,
): Promise<Context> {
  const engine = opened ?? (await openEngine(environment, options));
  const wishes = wishesOf(engine, options);
  const target = chooseTarget(engine, wishes) ?? failForClient(engine, wishes.project);
  await rememberClient(engine, options);
  return { environment, engine, target: { ...target, rowless: true }, options };
}

export async function openContext(environment: Environment, options: Options): Promise<Context> {
  const context = await openRowlessContext(environment, options);
  // Before any server is started for nothing.
  context.engine.settings.read();
  return { ...context, target: { ...context.target, rowless: false } };
}

export async function connectIfAsked(context: Context, reading: Reading, only?: string[]): Promise<void> {
  if (context.options.connect) await (await import('./connecting.ts')).connect(context, reading, only);
}

/** The figures, fresh from the servers with `--connect`. `only` narrows which of them are started. */
export async function loadPriced(context: Context, only?: string[]): Promise<PricedReading> {
  const { engine, target } = context;
  const reading = await engine.read(target);
  await connectIfAsked(context, reading, only);
  return engine.price(reading);
}
