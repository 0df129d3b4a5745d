// The formats in which Gemini CLI sends what a person wrote.
export const skillEntry = (name: string, description: string, file: string): string =>
  `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${file}</location>\n  </skill>\n`;

/** `activate_skill` names each skill in its description and in its schema. These are cut where the tokens part. */
export const skillInTool = (name: string): string[] => [` '${name}',`, `","${name}`];

export const subagentEntry = (variant: string, name: string, description: string): string =>
  variant === 'legacy'
    ? `- ${name} -> ${description}\n`
    : `  <subagent>\n    <name>${name}</name>\n    <description>${description}</description>\n  </subagent>\n`;

export const contextBlock = (file: string, text: string): string =>
  `--- Context from: ${file} ---\n${text}\n--- End of Context from: ${file} ---\n\n`;

/** A bundled skill's entry has the path of the program, which differs from machine to machine. */
export const withTypicalProgram = (entry: string): string =>
  entry.replace(/(?<=<location>).*?(?=\/@google\/gemini-cli\/)/g, '/usr/local/lib/node_modules');
