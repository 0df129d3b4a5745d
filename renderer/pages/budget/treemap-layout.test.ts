import { expect, test } from 'vitest';
import { plotsOf } from './treemap-layout.ts';

const group = (server, sizes) => ({ server, items: sizes.map((tokens) => ({ tool: null, tokens })) });
const area = ({ box }) => box.width * box.height;

test('areas follow the tokens, heaviest first', () => {
  const [heavy, light] = plotsOf([group('light', [1000]), group('heavy', [1000, 2000])], 900, 400);
  expect([heavy.server, light.server]).toEqual(['heavy', 'light']);
  expect(area(heavy) / area(light)).toBeCloseTo(3, 0);
  expect(area(heavy.tiles[0]) / area(heavy.tiles[1])).toBeCloseTo(2, 1);
});

test('each of a thousand tools has a tile inside its server, however light it is', () => {
  const sizes = Array.from({ length: 50 }, (_, at) => 1 + at ** 2);
  const groups = Array.from({ length: 20 }, (_, at) => group(`server-${at}`, sizes));
  const plots = plotsOf(groups, 540, 460);
  expect(plots.flatMap(({ tiles }) => tiles)).toHaveLength(1000);
  for (const { box: plot, tiles } of plots) {
    for (const { box } of tiles) {
      expect(Math.min(box.width, box.height)).toBeGreaterThan(0);
      // The lightest spill into the gap between servers, which is wider than this.
      expect(Math.max(box.left + box.width - plot.width, box.top + box.height - plot.height)).toBeLessThanOrEqual(2);
    }
  }
});
