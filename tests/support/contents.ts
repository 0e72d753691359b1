import { apiAt, graphOf } from './team';
/** What people stored, as the API shows it. */
export async function contentsOf(client) {
  const api = apiAt(client.origin, { cookie: client.cookie });
  const column = async (path, field) => (await api('GET', path)).body.rows.map((row) => row[field]);
  const mappings = await Promise.all(
    (await column('/mappings', 'id')).map(async (id) => (await api('GET', `/mappings/${id}`)).body.mapping),
  );
  return {
    ontology: (await api('GET', '/ontology')).body.ontology,
    mappings,
    rules: (await api('GET', '/rules')).body.rules,
    preparers: await column('/preparers', 'text'),
    sources: await column('/sources', 'rows'),
    members: await column('/members', 'email'),
    tokens: await column('/tokens', 'name'),
    schedules: await column('/schedules', 'cron'),
    audit: await column('/audit', 'action'),
    messages: (await api('GET', '/conversations/current')).body.messages.map(({ text, cards }) => [text, cards.length]),
    graphs: [await graphOf(api, 1), await graphOf(api)],
  };
}
