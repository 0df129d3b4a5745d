import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type Cost, interleaved, type Lab, type Result } from './compare.ts';

const SIZE = 2 ** 30;
const ROUNDS = 3;
const QUESTIONS_A_SESSION = 20;
const CALLS_A_QUESTION = 6;
/** In characters. Claude Code stores each result twice in its line. */
const RESULT_SIZES = [200, 500, 1500, 3000, 6000, 16_000];

const SOURCE = '  const total = items.reduce((sum, { size }) => sum + size, 0); // "in bytes"\n';
const textOf = (size: number): string => SOURCE.repeat(Math.ceil(size / SOURCE.length));

/** Lines with the keys, order and sizes of those that Claude Code writes. */
class Transcript {
  private readonly lines: string[] = [];
  private readonly sessionId = randomUUID();

  constructor(private readonly cwd: string) {}

  preamble(): void {
    for (const size of [1000, 2000, 3500, 7000, 14_000, 57_000])
      this.entry({ attachment: { type: 'listing', content: textOf(size) }, type: 'attachment' });
    this.lines.push(JSON.stringify({ type: 'api-request-shape', shape: textOf(38_000) }));
  }

  question(): void {
    this.entry({ type: 'user', message: { role: 'user', content: textOf(300) }, promptSource: 'sdk' });
    for (let index = 0; index < CALLS_A_QUESTION; index += 1) {
      const id = `toolu_${randomUUID()}`;
      const name = `mcp__files__tool_${this.lines.length % 40}`;
      this.answer([{ type: 'tool_use', id, name, input: { path: textOf(100) } }]);
      const content = textOf(RESULT_SIZES[index % RESULT_SIZES.length] ?? 0);
      const message = { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] };
      this.entry({ promptId: randomUUID(), type: 'user', message, toolUseResult: content });
    }
    this.answer([]);
  }

  text(): string {
    return `${this.lines.join('\n')}\n`;
  }

  private answer(calls: object[]): void {
    this.lines.push(JSON.stringify({ type: 'api-request', id: randomUUID(), parameters: textOf(1100) }));
    const cached = { cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
    const usage = {
      input_tokens: 1,
      output_tokens: 1,
      ...cached,
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 0 },
      service_tier: 'standard',
    };
    const head = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'model' };
    for (const [apiBlockIndex, block] of [{ type: 'text', text: textOf(200) }, ...calls].entries()) {
      const message = { ...head, content: [block], stop_reason: 'tool_use', usage };
      this.entry({ message, apiBlockIndex, requestRef: randomUUID(), type: 'assistant', effort: 'medium' });
    }
  }

  private entry(fields: object): void {
    const { cwd, sessionId } = this;
    const tail = { uuid: randomUUID(), timestamp: new Date(), userType: 'external', cwd, sessionId, gitBranch: 'main' };
    this.lines.push(JSON.stringify({ parentUuid: randomUUID(), isSidechain: false, ...fields, ...tail }));
  }
}

/** Returns the transcripts' paths. Half of the sessions are the project's. */
function writeHistory(lab: Lab): string[] {
  const files: string[] = [];
  for (let size = 0; size < SIZE; ) {
    const folder = files.length % 2 === 0 ? lab.project : path.join(lab.root, `other-${files.length % 20}`);
    const transcript = new Transcript(folder);
    transcript.preamble();
    for (let count = 0; count < QUESTIONS_A_SESSION; count += 1) transcript.question();
    const file = path.join(lab.home, '.claude', 'projects', folder.replace(/\W/g, '-'), `${randomUUID()}.jsonl`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, transcript.text(), { flush: true });
    size += fs.statSync(file).size;
    files.push(file);
  }
  return files;
}

export function run(lab: Lab): Result[] {
  const files = writeHistory(lab);
  const report = path.join(lab.root, 'report.json');
  const forget = (): void => fs.rmSync(path.join(lab.data, 'cache', 'usage'), { recursive: true, force: true });
  let questions = files.length * QUESTIONS_A_SESSION;

  const read = (way: string): Cost => {
    const script = path.resolve('build', 'bench', 'history-run.ts');
    const { megabytes } = lab.node(['--import', import.meta.resolve('tsx'), script, way, report]);
    const { ms, calls } = JSON.parse(fs.readFileSync(report, 'utf8'));
    if (calls !== questions * CALLS_A_QUESTION)
      throw new Error(`${way} found ${calls} calls in ${questions} questions.`);
    return { ms, megabytes };
  };
  const readFirst = (): Cost => {
    forget();
    return read('tare');
  };
  const readAfterQuestion = (): Cost => {
    const transcript = new Transcript(lab.project);
    transcript.question();
    fs.appendFileSync(files[0] ?? '', transcript.text());
    questions += 1;
    return read('tare');
  };
  // So short a run is at the mercy of a busy moment, so each round takes the median of several.
  const readAgain = (): Cost => interleaved({ second: readAfterQuestion }).second;
  const { bare, first, second } = interleaved(
    { bare: () => read('readline'), first: readFirst, second: readAgain },
    ROUNDS,
  );

  const work = 'Read 1 GB of history';
  return [
    { work, baseline: 'readline and JSON.parse', measured: first.ms, against: bare.ms, unit: 'ms', target: 0.5 },
    { work, baseline: 'the limit', measured: first.megabytes, against: 200, unit: 'MB', target: 1 },
    {
      work: 'Read it in a new process, one question later',
      baseline: 'the first time',
      measured: second.ms,
      against: first.ms,
      unit: 'ms',
      target: 0.05,
    },
  ];
}
