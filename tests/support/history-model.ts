// What docs/history.md says, calculated the slow and plain way: fact by fact, and day by day.
import { BAD, DAYS } from './random-history';

const last = (items, rankOf) => items.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1)).at(-1);
const isLog = ({ fileType }) => fileType === 'transactional-log';
const isAuxiliary = ({ type }) => type === 'auxiliary';
const isSnapshot = ({ fileType }) => fileType === 'temporal';
const isRange = ({ fileType }) => fileType === 'validity-range';
const linksOf = ({ maps }) => maps.filter((name) => name === 'IN' || name === 'HELPS');

function recordsOf(history) {
  const all = history.flatMap((feed) =>
    Object.entries(feed.batches).flatMap(([batch, rows]) =>
      rows.map((row, index) => ({
        ...row,
        feed,
        batch,
        index,
        date: feed.isDated ? row.at : batch,
        delivery: [feed.isStamped ? row.stamp : batch, batch, Number(feed.type === 'correction'), feed.name].join(),
        effect: feed.hasAction && row.action === 'D' ? 'delete' : (feed.correction ?? 'insert'),
      })),
    ),
  );
  const overrides = (newer, older) => {
    const { feed } = older;
    const override = feed.override ?? (isSnapshot(feed) ? 'event-date' : 'none');
    const fields = [
      override.startsWith('event') ? 'date' : 'period',
      ...(override.endsWith('id') ? ['id'] : []),
      ...(override === 'event-date-and-id' && isLog(feed) ? ['attribute'] : []),
    ];
    const mayOverride =
      override !== 'none' && newer.feed === feed && newer.batch > older.batch && newer.id && newer.effect !== 'delete';
    return mayOverride && fields.every((field) => newer[field] === older[field]);
  };
  return all.filter((record) => !all.some((newer) => overrides(newer, record)));
}

const cellOf = (record, name) => (name === 'pay' && record.pay === BAD ? undefined : record[name] || null);

const namesIn = (record) =>
  isLog(record.feed) ? [record.attribute] : record.feed.maps.filter((name) => name === 'job' || name === 'pay');

/** A fact is about one `thing`, which belongs to the node `owner`. */
function factsOf(record) {
  const { feed, id, team } = record;
  const fact = (kind, owner, thing, says, holds) => ({
    ...record,
    record,
    kind,
    owner,
    thing,
    holds,
    says: Object.fromEntries(Object.entries(says).filter(([, value]) => value !== undefined)),
  });
  const gives = !isAuxiliary(feed) && record.effect !== 'edit';
  const values = Object.fromEntries(namesIn(record).map((name) => [name, cellOf(record, name)]));
  const holdsPerson = gives && !feed.isMatch;
  return [
    id &&
      (holdsPerson || namesIn(record).length || record.effect === 'edit') &&
      fact('Person', id, `Person ${id}`, values, holdsPerson),
    team && linksOf(feed).length && gives && fact('Team', team, `Team ${team}`, {}, true),
    id && feed.maps.includes('IN') && fact('IN', id, `IN ${id}`, { team: team || null }, false),
    id &&
      team &&
      feed.maps.includes('HELPS') &&
      fact('HELPS', id, `HELPS ${id}>${team}`, { share: cellOf(record, 'pay') }, true),
    id && feed.event && fact('event', id, `${feed.event} ${id}`, { reason: record.job || null }, false),
  ].filter(Boolean);
}

function withoutReplacedRanges(facts, records) {
  const replaces = (newer, fact) =>
    newer.feed === fact.feed &&
    newer.effect !== 'delete' &&
    newer.delivery > fact.delivery &&
    newer.date === fact.date &&
    newer.id === fact.id &&
    (fact.kind === 'HELPS' || (fact.kind === 'Team' && fact.feed.maps.includes('HELPS'))
      ? newer.team === fact.team
      : true);
  return facts.filter((fact) => !isRange(fact.feed) || !records.some((newer) => replaces(newer, fact)));
}

function aimsOf({ feed, effect }) {
  if (feed.event) return ['events'];
  if (effect === 'restatement' || isAuxiliary(feed)) return isLog(feed) ? ['values'] : ['values', 'edges'];
  if (isLog(feed)) return ['values'];
  return feed.isMatch && linksOf(feed).length ? ['edges'] : ['record'];
}

function unsay(fact, names, mayGo, links = []) {
  const had = [...namesIn(fact), ...(isLog(fact.feed) ? ['job', 'pay'] : [])].some((name) =>
    names.mapped.includes(name),
  );
  for (const name of names.said) delete fact.says[name];
  const own = linksOf(fact.feed);
  const isEmpty =
    Object.keys(fact.says).length === 0 && own.every((name) => links.includes(name)) && (had || own.length > 0);
  if (mayGo && isEmpty && !isSnapshot(fact.feed) && !isRange(fact.feed)) fact.isGone = true;
}

const rank = (name) => (fact) => [fact.date, fact.delivery, Number(fact.says[name] !== null), fact.index].join();

/** Gives the facts that undated deletes add, and the lives that they end. */
function applyDelete(record, facts, delivered) {
  const { feed, id, team, date } = record;
  const aims = aimsOf(record);
  const isEarlier = (fact) => fact.kind !== 'Team' && fact.owner === id && fact.delivery < record.delivery;
  const isRowEdge = (fact) =>
    aims.includes('edges') &&
    team &&
    feed.maps.includes(fact.kind) &&
    (fact.kind === 'IN' ? fact.says.team === team : fact.team === team);
  const names = namesIn(record);
  if (feed.isDated) {
    for (const fact of facts.filter((one) => isEarlier(one) && one.date === date)) {
      const isEvent = fact.thing === `${feed.event} ${id}` && fact.says.reason === (record.job || null);
      if (isEvent || isRowEdge(fact) || (aims.includes('record') && fact.kind !== 'event')) fact.isGone = true;
      if (aims.includes('values') && fact.kind === 'Person')
        unsay(fact, { said: names, mapped: isLog(feed) ? ['job', 'pay'] : names }, !isAuxiliary(feed));
    }
    return [];
  }
  const found = delivered.filter((fact) => isEarlier(fact) && fact.date <= date);
  const blank = (thing, says) => ({ ...record, kind: thing.split(' ')[0], owner: id, thing, says, isBlank: true });
  const end = (thing) => ({ ...record, thing, says: {}, ends: true });
  const current = last(
    found.filter(({ kind }) => kind === 'IN'),
    rank('team'),
  );
  return [
    aims.includes('record') && found.some(({ kind }) => kind === 'Person') && end(`Person ${id}`),
    aims.includes('values') &&
      found.some((fact) => fact.kind === 'Person' && names.some((name) => name in fact.says)) &&
      blank(`Person ${id}`, Object.fromEntries(names.map((name) => [name, null]))),
    current && isRowEdge(current) && blank(`IN ${id}`, { team: null }),
    found.some((fact) => fact.kind === 'HELPS' && isRowEdge(fact)) && end(`HELPS ${id}>${team}`),
  ].filter(Boolean);
}

function applyRestatement(record, facts, records) {
  const { feed, id } = record;
  const batch = records.filter(
    (other) => other.feed === feed && other.batch === record.batch && other.id === id && other.effect === 'restatement',
  );
  for (const fact of facts.filter(
    (one) => one.owner === id && batch.every(({ delivery }) => one.delivery < delivery),
  )) {
    if (fact.thing === `${feed.event} ${id}` || linksOf(feed).includes(fact.kind)) fact.isGone = true;
    if (feed.event || fact.kind !== 'Person') continue;
    const said = batch.flatMap((other) => namesIn(other).filter((name) => cellOf(other, name) !== undefined));
    unsay(fact, { said, mapped: isLog(feed) ? ['job', 'pay'] : namesIn(record) }, !feed.isMatch, linksOf(feed));
  }
}

/** An edit speaks on the date of the record that it finds, for as long as that does. */
function editFacts(record, facts) {
  return factsOf(record).flatMap((edit) => {
    const filled = Object.fromEntries(Object.entries(edit.says).filter(([, value]) => value !== null));
    const found = facts.filter(
      (fact) =>
        (fact.thing === edit.thing || (edit.kind === 'IN' && fact.thing === `Person ${edit.id}`)) &&
        fact.delivery < edit.delivery &&
        (!record.feed.isDated || fact.date === edit.date),
    );
    if (edit.kind === 'event') for (const fact of found) Object.assign(fact.says, filled);
    const anchor = last(found, ({ date, saidUntil }) => `${date} ${saidUntil ?? 'never'}`);
    return anchor && !record.feed.event
      ? [{ ...edit, says: filled, holds: false, date: anchor.date, saidUntil: anchor.saidUntil }]
      : [];
  });
}

function setSpans(facts, records) {
  const isDeleted = (record) =>
    records.some(
      (other) =>
        other.effect === 'delete' &&
        other.feed.isDated &&
        aimsOf(other).includes('record') &&
        other.id === record.id &&
        other.date === record.date &&
        other.delivery > record.delivery,
    );
  const speaksOf = (feed, kind) =>
    ({
      Person: isAuxiliary(feed) ? namesIn({ feed }).length > 0 : !feed.isMatch,
      Team: !isAuxiliary(feed) && linksOf(feed).length > 0,
      IN: isAuxiliary(feed) && feed.maps.includes('IN'),
      HELPS: feed.maps.includes('HELPS'),
    })[kind];
  for (const fact of facts) {
    const { feed } = fact;
    const isInGroup = (other) =>
      isSnapshot(other) && (other === feed || (other.isGrouped && feed.isGrouped)) && speaksOf(other, fact.kind);
    const snapshots = records.filter(
      (record) => record.id && record.effect !== 'delete' && isInGroup(record.feed) && !isDeleted(record),
    );
    if (isRange(feed)) fact.heldUntil = fact.last ? DAYS[DAYS.indexOf(fact.last) + 1] : undefined;
    if (isSnapshot(feed))
      fact.heldUntil = snapshots
        .map(({ date }) => date)
        .filter((date) => date > fact.date)
        .sort()[0];
    if (isRange(feed) || isAuxiliary(feed)) fact.saidUntil = fact.heldUntil;
  }
}

function eventsAmong(facts) {
  const events = facts
    .filter(({ kind }) => kind === 'event')
    .map((fact) => ({ ...fact, line: [fact.thing, fact.date, fact.says.reason].join(' ').trim() }));
  return [...new Set(events.map(({ line }) => line))].flatMap((line) => {
    const sent = events.filter((event) => event.line === line).map(({ feed, batch }) => feed.name + batch);
    return Array(Math.max(...sent.map((batch) => sent.filter((other) => other === batch).length))).fill(line);
  });
}

/** `{ days, events }`: the graph on each of `DAYS`, and its events, as sorted lines. */
export function expectedGraph(history) {
  const records = recordsOf(history);
  const withEffect = (...effects) => records.filter(({ effect }) => effects.includes(effect));
  const added = withoutReplacedRanges(withEffect('insert', 'restatement').flatMap(factsOf), records);
  setSpans(added, records);
  const delivered = added.map((fact) => ({ ...fact, says: { ...fact.says } }));
  const marks = withEffect('delete')
    .filter(({ id }) => id)
    .flatMap((record) => applyDelete(record, added, delivered));
  for (const record of withEffect('restatement').filter(({ id }) => id)) applyRestatement(record, added, records);
  const left = [...added.filter(({ isGone }) => !isGone), ...marks.filter(({ isBlank }) => isBlank)];
  const edits = withEffect('edit').toSorted((a, b) =>
    `${a.delivery} ${a.index}` < `${b.delivery} ${b.index}` ? -1 : 1,
  );
  const facts = [...left, ...edits.flatMap((record) => editFacts(record, left))];

  const holdsOf = (thing) => facts.filter((fact) => fact.thing === thing && fact.holds);
  const isHeld = (thing, day) => {
    const isFirm = ({ feed, kind }) => kind !== 'Team' && !isAuxiliary(feed) && (isSnapshot(feed) || isRange(feed));
    const isEnded = (hold) =>
      marks.some(
        (mark) =>
          mark.ends &&
          mark.thing === thing &&
          mark.date <= day &&
          `${mark.date} ${mark.delivery}` > `${hold.date} ${hold.delivery}`,
      );
    const holds = holdsOf(thing);
    return holds.some(
      (hold) => (isFirm(hold) || !holds.some(isFirm)) && hold.date <= day && !(hold.heldUntil <= day) && !isEnded(hold),
    );
  };
  const isPerson = (id, day) => {
    const datesOf = (among, event) => among.filter(({ thing }) => thing === `${event} ${id}`).map(({ date }) => date);
    const [hires, exits] = [datesOf(facts, 'Hire'), datesOf(facts, 'Exit')];
    if (holdsOf(`Person ${id}`).length === 0 || (datesOf(delivered, 'Hire').length && !hires.length)) return false;
    const deciding = DAYS.filter((one) => hires.includes(one) !== exits.includes(one));
    const latest = deciding.findLast((one) => one <= day);
    if (!latest) return !hires.includes(deciding[0]) && isHeld(`Person ${id}`, day);
    const hasEnded = DAYS.some(
      (one, index) =>
        one > latest && one <= day && isHeld(`Person ${id}`, DAYS[index - 1]) && !isHeld(`Person ${id}`, one),
    );
    return hires.includes(latest) && (!hasEnded || isHeld(`Person ${id}`, day));
  };
  const value = (thing, name, day) =>
    last(
      facts.filter((fact) => fact.thing === thing && name in fact.says && fact.date <= day && !(fact.saidUntil <= day)),
      rank(name),
    )?.says[name] ?? null;

  const days = DAYS.map((day) => {
    const [people, teams] = [
      ['A', 'B', 'C'].filter((id) => isPerson(id, day)),
      ['T', 'U'].filter((code) => isHeld(`Team ${code}`, day)),
    ];
    const pairs = people.flatMap((id) => teams.map((code) => [id, code]));
    return [
      ...people.map((id) => `Person ${id} ${value(`Person ${id}`, 'job', day)} ${value(`Person ${id}`, 'pay', day)}`),
      ...teams.map((code) => `Team ${code}`),
      ...pairs.filter(([id, code]) => value(`IN ${id}`, 'team', day) === code).map((pair) => `IN ${pair.join('>')}`),
      ...pairs
        .map((pair) => `HELPS ${pair.join('>')}`)
        .filter((thing) => isHeld(thing, day))
        .map((thing) => `${thing} ${value(thing, 'share', day)}`),
    ].sort();
  });
  return { days, events: eventsAmong(facts.filter(({ owner }) => holdsOf(`Person ${owner}`).length)).sort() };
}
