import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, inject } from 'vitest';
import { readProject } from '~/cli/project-folder';
import { stageLocalFile } from '~/cli/scratch-engine';
import { exportVersion } from '~/engine/export/export-version';
import { Engine } from '~/engine/run/engine';
import { loadProject } from '~/engine/run/load';
import { Store } from '~/engine/run/store';
import { PEOPLE } from './documents';

/** A folder for one test file, and a function that writes `{ path: text, bytes or JSON }` into a new one inside it. */
export function testFolders() {
  const root = mkdtempSync(join(tmpdir(), 'mapwright-test-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (files = {}) => {
    const folder = mkdtempSync(join(root, 'case-'));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(
        join(folder, name),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
    }
    return folder;
  };
}

/** A project folder's files, from `{ name: [mapping, { file: content }, settings] }`. */
export function projectFiles(feeds, ontology = PEOPLE, more = {}) {
  const files = { 'ontology.json': ontology, ...more };
  for (const [name, [mapping, batches, settings]] of Object.entries(feeds)) {
    files[`mappings/${name}.json`] = { name, source: name, ...mapping };
    if (settings) files[`sources/${name}/source.json`] = settings;
    for (const [file, content] of Object.entries(batches)) files[`sources/${name}/${file}`] = content;
  }
  return files;
}

export const readJsonLines = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const known = (properties) => Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== null));
const span = ({ validFrom, validTo }) => `${validFrom.slice(0, 10)}..${validTo?.slice(0, 10) ?? ''}`;

/** The real engine on a temporary store. */
export async function testEngine() {
  const folder = testFolders();
  const engine = await Engine.open(new Store({ root: folder(), durable: false }));
  afterAll(() => engine.close());
  const checkOnTrino = inject('trinoUrl') && (await (await import('./trino')).comparingWith(engine, folder()));
  const project = (...parts) => readProject(engine, folder(projectFiles(...parts)));

  async function publish(read, options?) {
    const out = folder();
    const manifest = await engine.write(async (session) => {
      const built = await loadProject(session, read, options);
      await exportVersion(session, { ontology: read.ontology, manifest: built }, out, 'jsonl');
      return built;
    });
    await checkOnTrino?.(read, options, manifest);
    const readLines = (name) => readJsonLines(join(out, `${name}.jsonl`));
    const [nodes, edges, events, rejects] = ['nodes', 'edges', 'events', 'rejects'].map(readLines);
    return {
      version: { ontology: read.ontology, manifest },
      report: manifest.report,
      vault: (table) => readLines(`vault/${table}`),
      raw: { nodes, edges, events, rejects },
      current: (entity) =>
        Object.fromEntries(
          nodes
            .filter((node) => node.entity === entity && !node.validTo)
            .map((node) => [node.key.join(), known(node.properties)]),
        ),
      history: (key, property) =>
        nodes
          .filter((node) => node.key.join() === key)
          .map((node) => `${span(node)} ${node.properties[property] ?? '?'}`)
          .sort(),
      edges: (name) =>
        edges
          .filter((edge) => edge.relationship === name)
          .map((edge) => [`${edge.from}>${edge.to}`, span(edge), ...Object.values(known(edge.properties))].join(' '))
          .sort(),
      events: events
        .map(({ event, subject, at, properties }) =>
          [event, subject, at.slice(0, 10), ...Object.values(known(properties))].join(' '),
        )
        .sort(),
      rejects: rejects.map(({ row, code, column }) => [row, code, column].filter(Boolean).join(' ')),
    };
  }

  return {
    engine,
    folder,
    project,
    publish,
    load: async (...parts) => publish(await project(...parts)),
    stage: (content, name = 'a.csv', settings = {}) =>
      stageLocalFile(engine, join(folder({ [name]: content }), name), settings),
  };
}
