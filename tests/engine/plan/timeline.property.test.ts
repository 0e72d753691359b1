// The compiled load against a plain calculation of the same rules, on random histories.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { csv, link, person, team } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { load } = await testEngine();

const DAYS = ['2024-01-01', '2024-02-01', '2024-03-01'];
const BAD = 'lots';
const number = fc.constantFrom('', '1', '2', BAD);
const record = fc.record({
  id: fc.constantFrom('A', 'B', 'C', ''),
  pay: number,
  team: fc.constantFrom('', 'T', 'U'),
  share: number,
});
const feed = fc.record({
  personAction: fc.constantFrom('merge', 'merge', 'match'),
  teamAction: fc.constantFrom('merge', 'match'),
  mapsPay: fc.boolean(),
  batches: fc.dictionary(fc.constantFrom(...DAYS), fc.array(record, { minLength: 1, maxLength: 4 }), { minKeys: 1 }),
});

/** What one delivery's cells say: the last filled one, else null if one is blank, else nothing. */
const said = (cells) => cells.findLast((cell) => cell && cell !== BAD) ?? (cells.includes('') ? null : undefined);

/** The graph on each day, as sorted lines. */
function expectedDays(feeds) {
  const deliveries = DAYS.flatMap((day) =>
    feeds.flatMap((one) => (one.batches[day] ? [{ ...one, day, records: one.batches[day] }] : [])),
  );
  const bornOn = (field, action, key) =>
    deliveries.find((one) => one[action] === 'merge' && one.records.some((row) => row[field] === key))?.day;
  const [personBorn, teamBorn] = [
    (key) => key && bornOn('id', 'personAction', key),
    (key) => key && bornOn('team', 'teamAction', key),
  ];
  const state = { pay: {}, team: {}, inShare: {}, helps: {} };
  const hear = (where, key, cells) => {
    const value = said(cells);
    if (value !== undefined) where[key] = value;
  };

  return DAYS.map((day) => {
    for (const { records, mapsPay } of deliveries.filter((one) => one.day === day)) {
      for (const id of ['A', 'B', 'C'].filter(personBorn)) {
        const own = records.filter((row) => row.id === id);
        if (mapsPay)
          hear(
            state.pay,
            id,
            own.map((row) => row.pay),
          );
        hear(
          state.team,
          id,
          own.map((row) => row.team),
        );
        for (const end of ['T', 'U'].filter(teamBorn)) {
          const shares = own.filter((row) => row.team === end).map((row) => row.share);
          if (shares.length) state.helps[`${id}>${end}`] ??= null;
          hear(state.helps, `${id}>${end}`, shares);
          hear(state.inShare, `${id}>${end}`, shares);
        }
      }
    }
    const isAlive = (pair) => [personBorn(pair[0]), teamBorn(pair[2])].every((born) => born && born <= day);
    const pairsIn = Object.entries(state.team).flatMap(([id, end]) => (end ? [`${id}>${end}`] : []));
    return [
      ...['A', 'B', 'C'].filter((id) => personBorn(id) <= day).map((id) => `Person ${id} ${state.pay[id] ?? null}`),
      ...['T', 'U'].filter((code) => teamBorn(code) <= day).map((code) => `Team ${code} null`),
      ...pairsIn.filter(isAlive).map((pair) => `IN ${pair} ${state.inShare[pair] ?? null}`),
      ...Object.keys(state.helps)
        .filter(isAlive)
        .map((pair) => `HELPS ${pair} ${state.helps[pair]}`),
    ].sort();
  });
}

const lineOf = ({ entity, key, relationship, from, to, properties }) =>
  `${entity ?? relationship} ${key ?? `${from}>${to}`} ${properties.pay ?? properties.share ?? null}`;

test('the graph on every day is what the rules say, with no two equal versions in a row', async () => {
  await fc.assert(
    fc.property(fc.array(feed, { minLength: 1, maxLength: 3 }), async (feeds) => {
      const sources = feeds.map(({ personAction, teamAction, mapsPay, batches }, index) => [
        `feed${index}`,
        [
          {
            nodes: [{ ...person(...(mapsPay ? ['pay'] : [])), action: personAction }, team({ action: teamAction })],
            relations: [link('IN', 'team', 'share'), link('HELPS', 'team', 'share')],
          },
          Object.fromEntries(
            Object.entries(batches).map(([day, rows]) => [
              `${day}.csv`,
              csv('id,pay,team,share', ...rows.map((row) => [row.id, row.pay, row.team, row.share].join())),
            ]),
          ),
        ],
      ]);
      const { raw } = await load(Object.fromEntries(sources));
      const versions = [...raw.nodes, ...raw.edges];
      const onDay = (day) =>
        versions.filter(
          ({ validFrom, validTo }) => validFrom.slice(0, 10) <= day && (!validTo || day < validTo.slice(0, 10)),
        );
      expect(DAYS.map((day) => onDay(day).map(lineOf).sort())).toEqual(expectedDays(feeds));
      expect(
        versions.filter((one) =>
          versions.some((next) => next.validFrom === one.validTo && lineOf(next) === lineOf(one)),
        ),
      ).toEqual([]);
    }),
    { numRuns: Number(process.env.RUNS ?? 20) },
  );
});
