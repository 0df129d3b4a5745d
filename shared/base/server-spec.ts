export type Pair<Text = string> = [name: string, value: Text];

/** What starts or reaches a server, in no client's own shape. As a string, a text has its variables still unexpanded. */
export type ServerSpec<Text = string> =
  | { transport: 'stdio'; command: Text; args: Text[]; env: Pair<Text>[] }
  | { transport: 'http' | 'sse'; url: Text; headers: Pair<Text>[] };
