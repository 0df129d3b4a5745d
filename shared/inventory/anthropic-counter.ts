/** The one counter that sends text anywhere, so only the person can choose it. */
export const ANTHROPIC_COUNTER = 'anthropic';

export const WHAT_IS_SENT =
  "This counter sends text to Anthropic's free token-counting endpoint, with the key in ANTHROPIC_API_KEY: the servers' tool definitions and instructions, your instruction files, the descriptions of skills and subagents, deny rules, and hooks' output. Each is sent once, with the secrets that Tare finds masked.";
