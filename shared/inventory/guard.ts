// The guard is Tare's own start-up hook. It is in a person's own config, so it holds in all their projects.

/** `refreshing` also measures stale servers again, once the session has started. */
export const GUARD_MODES = ['off', 'on', 'refreshing'] as const;
export type GuardMode = (typeof GUARD_MODES)[number];

export interface GuardState {
  mode: GuardMode;
  /** Where the hook is, or would go. */
  file: string;
  /** The launcher that the hook starts is not there, as where the config came from another machine. */
  lacksLauncher: boolean;
  /** Set where the client runs no hook of the person's here: the setting, and whether it holds in every project. */
  silencedBy: { text: string; file: string; everywhere: boolean } | null;
}

export const whyNoGuard = ({ client, unverified }: { client: { title: string }; unverified?: boolean }): string =>
  unverified
    ? `Tare cannot run ${client.title}, so it cannot be sure that a hook's line stays out of the request.`
    : `${client.title} has no start-up hook that can show you a line.`;
