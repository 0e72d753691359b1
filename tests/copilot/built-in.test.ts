import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate } from '~/bench/eval/evaluate';
import { REQUESTS } from '~/bench/eval/requests';
import { openScene } from '~/bench/eval/scene';
import { converse } from '~/copilot/converse';

test('it gets 95% of the evaluation right, and never makes a card that nobody asked for', async () => {
  const failed = [];
  for await (const { request, passed } of evaluate(REQUESTS)) if (!passed) failed.push(request);
  expect(failed.filter(([outcome]) => outcome === 'noCard')).toEqual([]);
  expect(failed.length / REQUESTS.length, JSON.stringify(failed)).toBeLessThanOrEqual(0.05);
});

test('any words get an answer, never a fault', async () => {
  const view = await (await openScene())('editor', 'hires.csv');
  const word = fc.constantFrom(
    ...REQUESTS.flatMap(([, , text]) => text.split(' ')),
    '"',
    '(',
    '[',
    '\\',
    '*',
    '.',
    ',',
    '__proto__',
    'constructor',
  );
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), async (words) => {
      const { failure, text } = await converse({ view, history: [{ role: 'user', text: words.join(' ') }] });
      expect([failure, text.length > 0]).toEqual([undefined, true]);
    }),
    { numRuns: Number(process.env.RUNS ?? 200) },
  );
});

test('when it does not understand, it says so and offers what it can do', async () => {
  const view = await (await openScene())('mappings');
  expect((await converse({ view, history: [{ role: 'user', text: 'Bake a cake' }] })).text).toMatch(
    /did not understand.*no language model[\s\S]*map an attached file/,
  );
});
