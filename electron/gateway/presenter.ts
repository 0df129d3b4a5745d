import type { JsonObject } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { present } from '../slim/present.ts';
import { Router } from '../slim/route.ts';
import type { Message } from './messages/message.ts';
import type { RulesWatch, Terms } from './rules-watch.ts';
import type { ServerTools } from './server-tools.ts';

/** One list of the server's under one reading of the rules. */
interface Shown {
  from: RawTool[];
  terms: Terms;
  tools: RawTool[];
  router: Router;
}

/** Keeps the presentation up with the server's list and the client's rules. */
export class Presenter {
  private shown: Shown | undefined;
  /** The tools that the client last got, or was told to fetch. */
  private given: string | undefined;

  constructor(
    private readonly server: ServerTools,
    private readonly rules: RulesWatch,
    private readonly onChange: () => void,
  ) {}

  /** The result of `tools/list`. */
  async list(request: Message): Promise<JsonObject> {
    const listing = this.server.list(request);
    // The first reading is the slow one, so it is done while the server answers.
    const [{ tools: from, page }] = await Promise.all([listing, this.rules.read()]);
    const { tools } = this.show(from, await this.rules.read());
    this.given = JSON.stringify(tools);
    return { ...page, tools };
  }

  /** Undefined if the list or a file of rules has changed. */
  freshRouter(): Router | undefined {
    const { shown } = this;
    const isFresh = shown && shown.from === this.server.current && shown.terms === this.rules.freshForCall();
    return isFresh ? shown.router : undefined;
  }

  async router(request: Message): Promise<Router> {
    return (await this.update(this.server.current ?? (await this.server.list(request)).tools)).router;
  }

  async followRules(): Promise<void> {
    if (!this.shown || this.shown.terms === this.rules.fresh()) return;
    await this.rules.read();
    await this.update(this.shown.from);
  }

  private async update(from: RawTool[]): Promise<Shown> {
    const terms = await this.rules.read();
    const isByRules = terms !== this.shown?.terms;
    const shown = this.show(from, terms);
    // The server announces its own changes.
    if (isByRules && this.given !== undefined && this.given !== JSON.stringify(shown.tools)) {
      this.given = JSON.stringify(shown.tools);
      this.onChange();
    }
    return shown;
  }

  private show(from: RawTool[], terms: Terms): Shown {
    if (this.shown?.from === from && this.shown.terms === terms) return this.shown;
    const presentation = present(from, terms.settings, terms.rules);
    this.shown = { from, terms, tools: presentation.tools, router: new Router(presentation) };
    return this.shown;
  }
}
