import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { testEngine } from '../../support/engine';
import { expectedGraph } from '../../support/history-model';
import { DAYS, feedsFor, randomHistory } from '../../support/random-history';

const [incremental, fresh] = [await testEngine(), await testEngine()];

const runs = (count) => ({ numRuns: Number(process.env.RUNS ?? count) });

/** Every batch is compared with the one before it, as large ones are. */
const AS_CHANGES = { comparesFrom: 0 };

const thingOf = ({ entity, key, relationship, from, to }) => `${entity ?? relationship} ${key ?? `${from}>${to}`}`;

const SHOWN = { Person: ['job', 'pay'], HELPS: ['share'] };

const lineOf = (version) =>
  [
    thingOf(version),
    ...(SHOWN[version.entity ?? version.relationship] ?? []).map((name) => `${version.properties[name]}`),
  ].join(' ');

const versionsIn = ({ raw }) => [...raw.nodes, ...raw.edges];

const onDay = (graph, day) =>
  versionsIn(graph)
    .filter(({ validFrom, validTo }) => validFrom.slice(0, 10) <= day && (!validTo || day < validTo.slice(0, 10)))
    .map(lineOf)
    .sort();

const whole = ({ raw, report }) => ({
  report,
  rows: Object.values(raw).map((rows) => rows.map((row) => JSON.stringify(row)).sort()),
});

function expectCanonical(graph) {
  const versions = versionsIn(graph);
  const isOpenAt = ({ validFrom, validTo }, time) => validFrom <= time && (!validTo || time < validTo);
  const clashes = (one, other) =>
    one !== other &&
    thingOf(one) === thingOf(other) &&
    (isOpenAt(one, other.validFrom) || (one.validTo === other.validFrom && lineOf(one) === lineOf(other)));
  expect(
    versions.filter((one) => !isOpenAt(one, one.validFrom) || versions.some((other) => clashes(one, other))),
  ).toEqual([]);
}

test('the graph on every day is what the rules say, in versions that neither overlap nor repeat', async () => {
  await fc.assert(
    fc.property(randomHistory, fc.boolean(), async (history, asChanges) => {
      const graph = await fresh.publish(await fresh.project(feedsFor(history)), asChanges ? AS_CHANGES : {});
      expectCanonical(graph);
      expect({
        days: DAYS.map((day) => onDay(graph, day)),
        events: graph.events.filter((line) => !line.startsWith('system.')),
      }).toEqual(expectedGraph(history));
    }),
    { ...runs(25), endOnFailure: !process.env.RUNS },
  );
}, 600_000);

test('loading the files one by one, in any order, ends as one load of them all does', async () => {
  await fc.assert(
    fc.property(
      randomHistory,
      fc.iterator(fc.nat(), { minLength: Number.POSITIVE_INFINITY }),
      async (history, dice) => {
        const shuffled = (items) =>
          items
            .map((item) => [dice.next().value, item])
            .sort(([a], [b]) => a - b)
            .map(([, item]) => item);
        const project = await incremental.project(feedsFor(history));
        const arrivals = shuffled(project.sources.flatMap(({ files }) => files));
        const after = (count) => ({
          ...project,
          mappings: shuffled(project.mappings),
          sources: project.sources.map((source) => ({
            ...source,
            files: arrivals.slice(0, count).filter((file) => source.files.includes(file)),
          })),
        });
        await incremental.publish(after(arrivals.length - 1), AS_CHANGES);
        const built = await incremental.publish(after(arrivals.length), AS_CHANGES);
        expect(whole(built)).toEqual(whole(await fresh.load(feedsFor(history))));
      },
    ),
    { ...runs(8), endOnFailure: !process.env.RUNS },
  );
}, 600_000);
