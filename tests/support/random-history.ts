// Small random projects in which every kind of mapping meets every other on the same few people.
import * as fc from 'fast-check';
import { csv, happening, link, person, team } from './documents';

export const DAYS = ['01', '02', '03', '04', '05', '06', '07'].map((day) => `2024-01-${day}`);
export const BAD = 'lots';

const day = fc.constantFrom(...DAYS.slice(0, 5));
const mostly = (usual, ...rare) => fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, fc.constantFrom(...rare));

const row = fc.record({
  id: fc.constantFrom('A', 'A', 'B', 'B', 'C', ''),
  at: day,
  length: fc.constantFrom(undefined, 0, 0, 1, 3),
  job: mostly('x', 'y', ''),
  pay: mostly('1', '2', '', BAD),
  team: mostly('T', 'U', ''),
  attribute: fc.constantFrom('job', 'pay'),
  action: mostly('A', 'D'),
  stamp: day,
  period: fc.constantFrom('p', 'q'),
});

const regular = (fileType) => ({ fileType });
const KINDS = {
  givers: [
    regular('temporal'),
    regular('temporal'),
    regular('transactional-profile'),
    regular('validity-range'),
    regular('transactional-log'),
  ],
  others: [
    { type: 'auxiliary', fileType: 'temporal' },
    { type: 'auxiliary' },
    ...['insert', 'edit', 'delete', 'restatement'].map((correction) => ({ type: 'correction', correction })),
    ...['edit', 'delete', 'restatement'].map((correction) => ({
      type: 'correction',
      correction,
      fileType: 'transactional-log',
    })),
    ...['Hire', 'Exit', 'Award'].map((event) => ({ event })),
    ...['edit', 'delete', 'restatement'].map((correction) => ({ type: 'correction', correction, event: 'Hire' })),
  ],
};

const feedOf = (kinds) =>
  fc
    .record({
      kind: fc.constantFrom(...kinds),
      // With `batch`, a file's rows all have its own date, as monthly files do.
      dating: fc.constantFrom('none', 'batch', 'rows'),
      override: mostly(undefined, 'none', 'event-date', 'event-date-and-id', 'record-period', 'record-period-and-id'),
      isGrouped: fc.boolean(),
      hasAction: mostly(false, true),
      isStamped: mostly(false, false, true),
      isMatch: mostly(false, true),
      maps: fc.subarray(['job', 'pay', 'IN', 'HELPS']),
      batches: fc.dictionary(day, fc.array(row, { minLength: 1, maxLength: 4 }), {
        minKeys: 1,
        size: 'max',
        maxKeys: 4,
      }),
    })
    .map(({ kind, dating, batches, maps, ...feed }) => ({
      ...feed,
      type: 'regular',
      fileType: 'transactional-profile',
      ...kind,
      isDated: dating !== 'none' || kind.event !== undefined,
      hasAction: feed.hasAction && kind.correction !== 'delete',
      isMatch: feed.isMatch || kind.event !== undefined,
      maps: kind.event || kind.fileType === 'transactional-log' ? [] : maps,
      batches: Object.fromEntries(
        Object.entries(batches).map(([time, rows]) => [
          time,
          rows.map((one) => {
            const at = dating === 'rows' || kind.event ? one.at : time;
            return {
              ...one,
              at,
              last: one.length === undefined ? '' : DAYS[Math.min(DAYS.indexOf(at) + one.length, 5)],
            };
          }),
        ]),
      ),
    }));

export const randomHistory = fc
  .tuple(feedOf(KINDS.givers), fc.array(feedOf([...KINDS.givers, ...KINDS.others]), { maxLength: 3, size: 'max' }))
  .map(([first, others]) =>
    [{ ...first, isMatch: false }, ...others].map((feed, index) => ({ ...feed, name: `feed${index}` })),
  );

function mappingFor({ type, correction, fileType, override, event, maps, ...feed }) {
  const relations = maps
    .filter((name) => /^[A-Z]/.test(name))
    .map((name) => link(name, 'team', ...(name === 'HELPS' ? [{ share: 'pay' }] : [])));
  const subject = {
    ...person(...maps.filter((name) => /^[a-z]/.test(name))),
    action: feed.isMatch ? 'match' : 'merge',
  };
  const column = (isUsed, name) => (isUsed ? { column: name } : undefined);
  return {
    type,
    correction,
    fileType,
    override,
    targetGroup: feed.isGrouped ? 'all' : undefined,
    eventDate: column(feed.isDated, 'at'),
    validUntil: { column: 'last' },
    recordPeriod: { column: 'period' },
    action: column(feed.hasAction, 'action'),
    timestampColumn: feed.isStamped ? 'stamp' : undefined,
    log: { attribute: { column: 'attribute' }, value: { column: 'value' } },
    nodes: [subject, ...(relations.length ? [team()] : [])],
    relations,
    events: event ? [happening(event, { reason: 'job' })] : [],
  };
}

const COLUMNS = ['id', 'at', 'last', 'job', 'pay', 'team', 'attribute', 'value', 'action', 'stamp', 'period'];

/** As `testEngine` takes them. */
export const feedsFor = (history) =>
  Object.fromEntries(
    history.map((feed) => [
      feed.name,
      [
        mappingFor(feed),
        Object.fromEntries(
          Object.entries(feed.batches).map(([time, rows]) => [
            `${time}.csv`,
            csv(
              COLUMNS.join(),
              ...rows.map((one) => COLUMNS.map((name) => (name === 'value' ? one[one.attribute] : one[name])).join()),
            ),
          ]),
        ),
        { delimiter: ',', headerRow: 1 },
      ],
    ]),
  );
