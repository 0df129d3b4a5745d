import { CONSENTS, type Consent } from '../../../shared/changes/draft.ts';

/** No command lets a tool run unasked. */
type FlagConsent = Exclude<Consent, 'loosen'>;

export const hasFlag = (consent: Consent): consent is FlagConsent => consent !== 'loosen';

export const CONSENT_FLAGS = {
  edit: {
    flag: '--edit-blocking-file',
    key: 'editBlockingFile',
    help: 'edit the file in the way, though it is in another scope',
  },
  split: {
    flag: '--split-rule',
    key: 'splitRule',
    help: 'replace a wildcard deny by one rule for each tool that it covers',
  },
  move: { flag: '--only-here', key: 'onlyHere', help: 'move a user-level deny into each of your other projects' },
  override: {
    flag: '--override-teammates',
    key: 'overrideTeammates',
    help: "let a project's list of tools replace each teammate's own",
  },
  share: {
    flag: '--share-entry',
    key: 'shareEntry',
    help: "copy your own server's entry into a project's file that reaches the team",
  },
} as const satisfies Record<FlagConsent, { flag: string; key: string; help: string }>;

export type ConsentOptions = { [Key in (typeof CONSENT_FLAGS)[FlagConsent]['key']]?: boolean };

export const consentsIn = (flags: ConsentOptions): Consent[] =>
  CONSENTS.filter(hasFlag).filter((name) => flags[CONSENT_FLAGS[name].key]);
