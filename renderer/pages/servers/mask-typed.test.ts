import { expect, test } from 'vitest';
import { maskTyped } from './mask-typed.ts';

test.each([
  ['npx docs --api-key swordfish -v', 'npx docs --api-key •••• -v'],
  ['npx docs --api-key=swordfish', 'npx docs --api-key=••••'],
  ["npx docs --password 'it'\\''s mine'", 'npx docs --password ••••'],
  ['npx docs --api-key "swordfish', 'npx docs --api-key "••••'],
  ['npx remote --header "X-API-Key: swordfish"', 'npx remote --header "X-API-Key: ••••"'],
  ['https://me:swordfish@example.com/mcp?token=hunter22', 'https://me:••••@example.com/mcp?token=••••'],
  ['npx docs --port 8080 --api-key $KEY', 'npx docs --port 8080 --api-key $KEY'],
])('%s reads %s', (typed, shown) => {
  expect(maskTyped(typed)).toBe(shown);
});
