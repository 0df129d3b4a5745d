/** The JSON of a result of 20 MB: rows in one string that is full of escapes, and ids that no double can hold. */
export function largeResult() {
  const idOf = (row) => 1234567890123456789n + BigInt(row);
  const rows = Array.from({ length: 370_000 }, (_, row) => `{"id":${idOf(row)},"title":"Note \\"é\\""}`);
  const ids = Array.from({ length: 1000 }, (_, row) => idOf(row));
  return `{"content":[{"type":"text","text":${JSON.stringify(rows.join('\n'))}}],"structuredContent":{"ids":[${ids}]}}`;
}
