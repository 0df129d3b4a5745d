import path from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { familyOf, type ProcessRow } from '../../base/processes/process-table.ts';

export type Downloader = 'npx' | 'uv' | 'docker';

/** With a warm cache a launcher has started its server well within this. */
const LOOK_EVERY_MS = 1500;

const PULL_BEGINS = /^Unable to find image '.*' locally/;
const PULL_ENDS = /^Status: (Downloaded newer image|Image is up to date)/;

/** `npx -y` and `uvx` may print nothing as they download. But until they are done, they have no child. */
function waitingLauncher(family: ProcessRow[]): Downloader | undefined {
  const names = family.filter(({ pid }) => !family.some(({ parent }) => parent === pid)).map(({ name }) => name);
  if (names.some((name) => /^npm exec\b/.test(name))) return 'npx';
  return names.some((name) => /^uvx?$/.test(path.basename(name))) ? 'uv' : undefined;
}

/** Tells a launcher that is still fetching its server from a server that has started and says nothing. */
export class DownloadWatch {
  private timer: NodeJS.Timeout | undefined;
  private current: Downloader | undefined;
  private stopped = false;

  constructor(
    pid: number | undefined,
    environment: Environment,
    private readonly onChange: (downloader: Downloader | undefined) => void,
  ) {
    if (pid !== undefined) this.lookLater(pid, environment);
  }

  /** Docker's daemon does the pulling, so only what the command prints shows it. */
  readStderr(line: string): void {
    if (PULL_BEGINS.test(line)) this.report('docker');
    else if (PULL_ENDS.test(line)) this.report(undefined);
  }

  stop(): void {
    this.report(undefined);
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private lookLater(pid: number, environment: Environment): void {
    this.timer = setTimeout(async () => {
      const launcher = waitingLauncher(await familyOf(pid, environment));
      if (this.current !== 'docker') this.report(launcher);
      if (!this.stopped) this.lookLater(pid, environment);
    }, LOOK_EVERY_MS);
  }

  private report(downloader: Downloader | undefined): void {
    if (this.stopped || downloader === this.current) return;
    this.current = downloader;
    this.onChange(downloader);
  }
}
