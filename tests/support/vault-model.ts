// The vault of docs/vault.md, loaded a batch at a time with plain sets and maps, to check the SQL against.
import { createHash } from 'node:crypto';

const spelled = (values) =>
  values.map((value) => (value === null ? '^^' : `"${value.replace(/[\\"]/g, '\\$&')}"`)).join('||');

/** `batches` are `{ at, rows }`, oldest first; a row has `id`, `team`, `n`, `b` and `a`. */
export function modelVault(batches, { hash = 'md5', upperCaseKeys = false, expectNullKey = false, erased = [] }) {
  const digest = (text) => createHash(hash).update(text).digest('hex');
  const keyOf = (...values) =>
    digest(spelled(values.map((value) => (upperCaseKeys ? (value?.toUpperCase() ?? null) : value))));
  const ghost = (expectNullKey ? '0' : 'f').repeat(digest('').length);
  const isErased = (row) => erased.some((id) => keyOf(id) === keyOf(row.id));
  const tables = {};
  const states = {};
  const insert = (table, at, ...cells) => {
    tables[table] = [...(tables[table] ?? []), JSON.stringify([...cells, at])];
  };
  /** Whether the key's state in the table was another until now. */
  const changes = (table, key, state) => {
    const isNew = states[`${table} ${key}`] !== state;
    states[`${table} ${key}`] = state;
    return isNew;
  };
  const present = { eff_person_hr: new Set(), eff_in_hr: new Set() };

  for (const { at, rows: all } of batches.filter(({ rows }) => rows.length)) {
    const rows = all.filter((row) => !isErased(row));
    const keyed = rows.filter(({ id }) => id !== null);
    const linkOf = ({ id, team, n }) => keyOf(id, team, n);
    const content = ({ a, b }) => spelled([a, b]);
    for (const row of rows) {
      const { id, team, n, b } = row;
      if (id !== null && changes('hub_person', keyOf(id), true)) insert('hub_person', at, keyOf(id), id);
      if (team !== null && changes('hub_team', keyOf(team), true)) insert('hub_team', at, keyOf(team), team);
      if (changes('link_in', linkOf(row), true))
        insert(
          'link_in',
          at,
          linkOf(row),
          id === null ? 'f'.repeat(ghost.length) : keyOf(id),
          team === null ? ghost : keyOf(team),
          n,
        );
      if ((n ?? b) !== null && changes('ref_codes', spelled([n, b]), true)) insert('ref_codes', at, n, b);
      if (id !== null) insert('sat_person_every', at, keyOf(id), digest(content(row)), row.b, row.a);
    }
    for (const [table, about, hk] of [
      ['sat_person_last', keyed, ({ id }) => keyOf(id)],
      ['sat_in_last', rows, linkOf],
    ])
      for (const [key, row] of new Map(about.map((one) => [hk(one), one])))
        if (changes(table, key, content(row))) insert(table, at, key, digest(content(row)), row.b, row.a);
    for (const key of new Set(keyed.map(({ id }) => keyOf(id)))) {
      const own = keyed.filter(({ id }) => keyOf(id) === key);
      const isNumeric = own.every(({ n }) => n === null || /^\d+$/.test(n));
      const rank = (row) =>
        [row.n === null ? '~' : isNumeric ? row.n.padStart(9, '0') : row.n, content(row)].join('\0');
      const hashdiff = digest(
        own
          .toSorted((x, y) => Buffer.compare(Buffer.from(rank(x)), Buffer.from(rank(y))))
          .map(content)
          .join('||'),
      );
      if (changes('sat_person_changed', key, hashdiff))
        for (const row of own) insert('sat_person_changed', at, key, hashdiff, row.b, row.a);
    }
    for (const [table, keys] of [
      ['eff_person_hr', new Set(keyed.map(({ id }) => keyOf(id)))],
      ['eff_in_hr', new Set(rows.map(linkOf))],
    ]) {
      for (const key of new Set([...keys, ...present[table]]))
        if (keys.has(key) !== present[table].has(key)) insert(table, at, key, keys.has(key));
      present[table] = keys;
    }
  }
  return Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.sort()]));
}
