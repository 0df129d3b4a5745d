import { render, styled } from './terminal/style.ts';

/** Commander takes the escapes out again where there is no colour. */
export const helpTitle = (title: string): string => render(styled('strong', title), true);

export const examplesText = (examples: readonly string[]): string =>
  `\n${helpTitle('Examples:')}\n${examples.map((line) => `  ${line}`).join('\n')}`;

export const FIRST_STEPS = `
${helpTitle('First steps:')}
  tare list --connect                what a request carries
  tare advise                        the biggest savings
  tare off github create_issue       switch a tool off
  tare only filesystem --read-only   keep the tools that only read
  tare fit --budget 10% --mcp-only   what could go
  tare slim                          keep every tool for fewer tokens
  tare COMMAND --help                its own options, with examples

${helpTitle('Exit status:')}
  0  done
  1  over budget, or the client sends something else
  2  wrong usage, or a change refused
  3  something could not be measured`;
