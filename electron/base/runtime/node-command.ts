export interface NodeCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** Runs a script with Tare's own runtime. The packed app has no Node, so Electron's binary stands in for it. */
export function nodeCommand(args: string[], platform: NodeJS.Platform, runtime = process.execPath): NodeCommand {
  if (!process.versions.electron) return { command: runtime, args, env: {} };
  if (platform === 'win32') return { command: runtime, args, env: { ELECTRON_RUN_AS_NODE: '1' } };
  // Some clients drop this variable from an entry's own, so the command sets it.
  return { command: '/usr/bin/env', args: ['ELECTRON_RUN_AS_NODE=1', runtime, ...args], env: {} };
}
