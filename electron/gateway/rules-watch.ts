import { setTimeout as sleep } from 'node:timers/promises';
import { type GatewaySettings, hidesNames } from '../../shared/inventory/slim-settings.ts';
import type { Environment } from '../base/environment.ts';
import { systemCodeOf } from '../base/errors.ts';
import { isObject } from '../base/json.ts';
import { findClient } from '../clients/index.ts';
import type { Client, Reader } from '../clients/kit/client.ts';
import { doubtedRules, toolRulesOf, UNKNOWN_RULES } from '../clients/kit/slim/rules.ts';
import { ConfigFiles } from '../files/config-files.ts';
import { EVERY_TOOL, type ServeCommand } from '../slim/entry/command.ts';
import type { ToolRules } from '../slim/presentation.ts';
import { FileAlarm } from './file-alarm.ts';
import { type Caller, findRules } from './whose-rules.ts';

const REREADS = 10;
const REREAD_MS = 100;

/** What decides how the tools are presented. */
export interface Terms {
  rules: ToolRules;
  settings: GatewaySettings;
}

interface Found {
  rules: ToolRules;
  /** Why no tool may go behind another name. */
  doubt: string | undefined;
}

const unknown = (doubt: string): Found => ({ rules: UNKNOWN_RULES, doubt });

/** The client's rules for one server, read again whenever their files change. It writes nothing. */
export class RulesWatch {
  private readonly client: Client | undefined;
  private readonly reader: Promise<Reader> | undefined;
  private readonly said = new Set<string>();
  private readonly alarm: FileAlarm;
  /** False once it is known that the client itself holds each call against all of its rules. */
  private guardsCalls = true;
  private caller: Caller = { name: '', version: '' };
  private files = new ConfigFiles();
  private terms: Terms | undefined;
  /** Switched off in the entry since the client read it. */
  private laterOff: string[] = [];

  constructor(
    private readonly command: ServeCommand,
    private readonly environment: Environment,
    private readonly say: (text: string) => void,
  ) {
    this.alarm = new FileAlarm(environment.platform);
    this.client = findClient(command.client);
    this.reader = this.client?.reader();
  }

  identify(clientInfo: unknown): void {
    if (!isObject(clientInfo)) return;
    const caller = { name: String(clientInfo.name ?? ''), version: String(clientInfo.version ?? '') };
    if (caller.name === this.caller.name && caller.version === this.caller.version) return;
    this.caller = caller;
    this.terms = undefined;
  }

  /** Undefined unless they have been read, and the files are still as they were. */
  fresh(): Terms | undefined {
    if (this.terms && this.files.changedSinceRead()) this.terms = undefined;
    return this.terms;
  }

  /** As `fresh`, at a cost that does not grow with the number of files. */
  freshForCall(): Terms | undefined {
    if (this.terms && this.guardsCalls && this.alarm.hasChanged(this.files)) this.terms = undefined;
    return this.terms;
  }

  async read(): Promise<Terms> {
    const read = await this.reader;
    for (let rereads = 0; ; rereads += 1) {
      const known = this.fresh();
      if (known) return known;
      this.files = this.files.again();
      const found = this.find(read);
      // Some programs write a config in place, and half a file must not be taken for a broken or empty one.
      if (rereads < REREADS && this.files.caughtMidWrite()) await sleep(REREAD_MS);
      else return this.adopt(found);
    }
  }

  private find(read: Reader | undefined): Found {
    const { client, command, environment, files } = this;
    if (!client || !read) return unknown(`this release of Tare does not know the client "${command.client}"`);
    try {
      const { setup, doubt } = findRules({ client, read }, this.caller, command, { environment, files });
      const gateway = setup.servers.find(({ name }) => name === command.server)?.gateway;
      if (setup.switchesThroughGateway && gateway) this.laterOff = gateway.settings.off;
      this.guardsCalls = !!setup.switchesThroughGateway || hidesNames(command.settings.mode);
      if (doubt !== null) return { rules: doubtedRules(setup, command.server), doubt };
      return {
        rules: toolRulesOf(setup, command.server),
        doubt: hidesNames(command.settings.mode) ? setup.rulesUnseen() : undefined,
      };
    } catch (error) {
      // Not its message, which may quote a config.
      return unknown(`${client.title}'s config could not be read (${systemCodeOf(error) ?? 'an unexpected error'})`);
    }
  }

  private adopt({ rules, doubt }: Found): Terms {
    const { server, settings } = this.command;
    if (doubt !== undefined && hidesNames(settings.mode) && !this.said.has(doubt)) {
      this.said.add(doubt);
      this.say(`The tools of "${server}" keep their names, as in brief, since ${doubt}.`);
    }
    const off = [...new Set([...settings.off, ...this.laterOff])];
    this.terms = {
      rules: off.includes(EVERY_TOOL) ? { ...rules, isOff: () => true } : rules,
      settings: { ...settings, off },
    };
    return this.terms;
  }
}
