import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { pino } from 'pino';
import { afterAll, afterEach, expect } from 'vitest';
import { readRows } from '~/engine/intake/preview';
import { ALL_GRANTS } from '~/engine/model/grants';
import { applyOntologyEdits } from '~/engine/model/ontology-edit';
import { scopeOf } from '~/services/access/scope';
import { chatRequestSchema, startTurn } from '~/services/copilot/chat';
import { currentConversation } from '~/services/copilot/conversations';
import { saveAndFollowUp } from '~/services/copilot/save-and-follow-up';
import { getLoad } from '~/services/loads/browse-loads';
import { startLoad } from '~/services/loads/start-load';
import { getMapping } from '~/services/mappings/browse-mappings';
import { actOnMappings } from '~/services/mappings/mapping-actions';
import { saveMapping } from '~/services/mappings/save-mapping';
import { getOntology } from '~/services/ontology/read-ontology';
import { destinationSaveSchema, listDestinations, saveDestination, startPush } from '~/services/outputs/destinations';
import { openRuntime } from '~/services/runtime/open-runtime';
import { getSource } from '~/services/sources/browse-sources';
import { connectionSaveSchema, getConnection, saveConnection, startPull } from '~/services/sources/connections';
import { addFiles } from '~/services/sources/import-files';
import { readSource } from '~/services/sources/read-sources';
import { receiveFile } from '~/services/sources/upload';
import { newDatabase } from './cluster';
import { mappingOf, PEOPLE } from './documents';
import { testFolders } from './engine';

function helpersFor(scope) {
  const upload = (name, content) => receiveFile(scope, { name, body: Readable.from([Buffer.from(content)]) });
  const lastMessage = async () => (await currentConversation(scope)).messages.at(-1);
  const addFile = async (source, name, content, more = {}) =>
    addFiles(scope, { source, files: [await upload(name, content)], ...more });

  /** Saves, agreeing to whatever the preview shows. */
  async function setOntology(ontology, cardIds = []) {
    const input = { ontology, baseRevision: (await getOntology(scope)).revision, cardIds };
    const first = await saveAndFollowUp(scope, input);
    return first.preview ? saveAndFollowUp(scope, { ...input, acceptedImpact: first.preview.digest }) : first;
  }

  return {
    scope,
    upload,
    addFile,
    lastMessage,
    setOntology,
    editOntology: async (...edits) => setOntology(applyOntologyEdits((await getOntology(scope)).ontology, edits)),
    /** Saves a mapping over a source of its own name, and gives its id. */
    async addMapping(name, parts, content?) {
      if (content) await addFile(name, '2024-01-01.csv', content);
      return (await saveMapping(scope, { mapping: mappingOf(name, parts), cardIds: [] })).id;
    },
    async draftOf(id) {
      const { mapping, revision } = await getMapping(scope, id);
      return { mapping, saved: { id, revision } };
    },
    /** Connects a new source, or with `connection` left out pulls it again. Gives how that ended, and all its records. */
    async pull(name, connection?, more = {}) {
      const id = connection
        ? await saveConnection(scope, connectionSaveSchema.parse({ name, connection, ...more }))
        : (await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name })).id;
      if (!connection) await startPull(scope, id);
      await scope.jobs.settled((await getConnection(scope, id)).lastPull.id);
      const { lastPull, ...view } = await getConnection(scope, id);
      const { files } = await getSource(scope, id);
      const batches = await Promise.all(
        files.map(async ({ table }) =>
          (await scope.engine.read((session) => readRows(session, table))).map(({ cells }) =>
            Object.fromEntries(table.columns.map((column, index) => [column.name, cells[index]])),
          ),
        ),
      );
      return { ...view, id, files, batches, records: lastPull.outcome?.records, failure: lastPull.failure?.message };
    },
    statusOf: async (id) => (await getMapping(scope, id)).status,
    async act(action, ...ids) {
      const targets = await Promise.all(ids.map((id) => getMapping(scope, id)));
      return actOnMappings(scope, { action, targets, ontologyRevision: (await getOntology(scope)).revision });
    },
    async load(request?) {
      const id = await startLoad(scope, request);
      await scope.jobs.settled(id);
      return getLoad(scope, id, { page: 1 });
    },
    /** Adds a destination on a test's server, and gives a function that pushes to it and says how that ended. */
    async addDestination(kind, { password, ...login }, more = {}) {
      const destination = { kind, name: randomUUID(), tls: 'off', ...login, ...more };
      const id = await saveDestination(scope, destinationSaveSchema.parse({ destination, secret: password }));
      const view = async () => (await listDestinations(scope)).find((one) => one.id === id);
      const settled = async () => {
        await scope.jobs.settled((await view()).lastPush.id);
        const { lastPush, version } = await view();
        return { ...lastPush.outcome, has: version, failure: lastPush.failure?.message };
      };
      const start = (request) => startPush(scope, { id, ...request });
      return { id, view, start, settled, push: (request?) => start(request).then(settled) };
    },
    /** One turn. Gives the stored reply, with its first card as `card` and that card's id as `cardId`. */
    async ask(text, { file, draft, state = draft ? { page: 'editor', draft } : { page: 'mappings' }, listeners } = {}) {
      const attachments = file ? [await upload(...file)] : [];
      const { id: conversationId } = await currentConversation(scope);
      const message = text === undefined ? undefined : { text, attachments };
      await (await startTurn(scope, chatRequestSchema.parse({ conversationId, state, message })))(listeners);
      const reply = await lastMessage();
      return { ...reply, card: reply.cards[0]?.card, cardId: reply.cards[0]?.id };
    },
  };
}

/** A real server's runtime for one test file. Each test takes a workspace of its own in it. */
export async function testWorkspaces(options = {}) {
  const logged = [];
  const log = pino({ level: 'warn' }, { write: (line) => logged.push(line) });
  const runtime = await openRuntime({
    dataFolder: testFolders()(),
    databaseUrl: await newDatabase(),
    packageRoot: process.cwd(),
    origin: 'http://127.0.0.1',
    log,
    ...options,
  });
  afterAll(() => runtime.close());
  afterEach(() => expect(logged.splice(0)).toEqual([]));

  async function join(workspaceId, name, grants?) {
    const [userId, isAdmin] = [randomUUID(), !grants];
    const actor = {
      userId,
      workspaceId,
      name,
      email: `${userId}@example.com`,
      isAdmin,
      grants: { ...ALL_GRANTS, ...grants },
    };
    const memberships = { create: { workspaceId, isAdmin, grants: JSON.stringify(actor.grants) } };
    await runtime.db.user.create({ data: { id: userId, name, email: actor.email, memberships } });
    return { ...helpersFor(scopeOf(runtime, actor)), colleague: (their = {}) => join(workspaceId, 'Colleague', their) };
  }

  return async (ontology = PEOPLE) => {
    const admin = await join((await runtime.db.workspace.create({ data: { name: 'Test' } })).id, 'Admin');
    if (ontology) await admin.setOntology(ontology);
    return admin;
  };
}
