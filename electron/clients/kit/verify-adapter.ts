// How to give one prompt to a real client, with a mock model to answer it. Each client that can be run exports its own
// from its verify-adapter.ts, and `VERIFY_ADAPTERS` lists it.
//
//   Verify:  copy → run → read, on the user's installed program, in a scratch folder.
//   Tests:   run → read, on a pinned program, in the test's own home: `makeBench(program, { calls }).capture()`,
//            `captureIn(scratch, program, { model, env, calls })` or `sample(…)`, all in e2e/clients.
//
// `run` is called in a process of its own, which on Linux has no network but loopback. Verify reads each copy back
// through the client's reader, and refuses one in which a server is no replay, or starts where the original does not.
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { StdioLaunch } from '../../mcp/protocol/listing.ts';
import type { Setup, Site } from './client.ts';
import type { Call, RequestBody } from './verify/answers.ts';
import type { MockModel, SideRequests } from './verify/mock-model.ts';
import type { PolicyStores } from './verify/policy-stores.ts';
import type { Sent, SentEntry } from './verify/request.ts';
import type { Outcome, Run } from './verify/run.ts';

export type Replay = Pick<StdioLaunch, 'command' | 'args' | 'env'>;

/** The user's real config, and the scratch folders that its copy goes into. */
export interface Stage {
  site: Site;
  setup: Setup;
  inventory: Inventory;
  /** Empty, and the client's HOME. */
  home: string;
  /** An empty git checkout. It stands for the user's, or for their project where that has none. */
  project: string;
  /** The folder in it that stands for the user's project. */
  startIn: string;
  /** Where a file or folder of the user's lies in the copy, which has the layout of their machine. */
  placeOf(file: string): string;
  /** A stdio server that lists what this one did, whatever its own transport. Servers that are off have one too. */
  replay(server: string): Replay;
}

/** Only what decides the request, picked key by key: never hooks, plugins' code, helpers or credentials. */
export interface Copy extends Pick<Run, 'model' | 'wire'> {
  /** By absolute path, in the scratch folder. An object is written as JSON. `mirrored` gives the items' own. */
  files: Record<string, string | object>;
  /** A folder inside `project` to start in, in place of the stage's. */
  startIn?: string;
  /** Laid over HOME, PATH, SHELL and TMPDIR. No other variable of the user's reaches the client. */
  variables?: Record<string, string>;
  /** Calls that make the client's own search return every tool that it has. `found` reads their results. */
  calls?: Call[];
  /** Built-ins whose text in this run is not that of the user's sessions, so that their size must not be learnt. */
  atypical?: string[];
  /** Its system prompt is not that of the user's sessions either. */
  otherPrompt?: boolean;
  /** What this run cannot show, in sentences. */
  unseen?: string[];
}

export interface VerifyAdapter extends SideRequests {
  /** Why the client must not run at all: managed settings that start hooks or servers whatever the copy says. */
  refusal(site: Site, version: string): string | undefined;
  /** Its interactive session sends another request, and is run in a pseudo-terminal. */
  needsTerminal?: boolean;
  policyStores?: PolicyStores;
  copy(stage: Stage): Copy;
  /**
   * Points the client at `mock.url` with a dummy key, prompts it in each folder once its servers have connected, and
   * takes each turn from the mock. See `inEach` and `runHeadless`.
   */
  run(run: Run, projects: string[], mock: MockModel): Promise<Outcome[]>;
  /** Start from `readRequest`. Each tool and line has to be named as `Setup.wireName` names it. */
  read(request: RequestBody): Sent;
  /** The entries of its lists of items. Those that stand there just as Tare says have been taken out. */
  entries?(sent: Sent): SentEntry[];
  /** The wire names of the tools in what `calls` returned. */
  found?(results: string[]): string[];
}
