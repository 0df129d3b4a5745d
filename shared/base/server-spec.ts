export type Pair = [name: string, value: string];

/** A server's entry in no client's own shape, with its variables still unexpanded. */
export type ServerSpec =
  | { transport: 'stdio'; command: string; args: string[]; env: Pair[] }
  | { transport: 'http' | 'sse'; url: string; headers: Pair[] };
