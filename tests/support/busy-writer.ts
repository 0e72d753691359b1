import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { sum } from '~/engine/model/collections';
import { csv, mappingOf, PEOPLE, person } from './documents';

const ROWS = 400;

/** Uploads, saves and loads without a pause, and notes what the server acknowledged. */
export async function busyWriter(client) {
  await client.command('saveOntology', { ontology: PEOPLE, baseRevision: 0 });
  const mapping = mappingOf('hr', { nodes: [person('name')] });
  const { id } = await client.command('saveMapping', { mapping });
  const acknowledged = { files: [], revisions: new Map(), loads: [] };
  let count = 0;
  const steps = {
    async upload(to, rows = ROWS) {
      const name = `f${++count}`;
      const lines = Array.from({ length: rows }, (_, row) => `${name}-${row},${randomUUID()}`);
      const upload = await to.upload(`${name}.csv`, `${csv('id,name')}${lines.join('\n')}`);
      await to.command('addFiles', { source: 'hr', files: [{ id: upload.id }], onSameDate: 'add' });
      acknowledged.files.push(`${name}.csv`);
    },
    async save(to) {
      const [{ revision }, description] = [await to.command('getMapping', { id }), `Edit ${++count}`];
      acknowledged.revisions.set(
        (await to.command('updateMapping', { id, revision, mapping: { ...mapping, description } })).revision,
        description,
      );
    },
    async load(to) {
      const load = await to.load();
      if (load.version) acknowledged.loads.push(load);
      return load;
    },
  };
  return {
    steps,
    acknowledged,
    /** Gives the function that stops it, which gives the errors that it met. */
    keepBusy(to) {
      const [errors, state] = [[], { isOn: true }];
      const loops = Object.values(steps).map(async (step) => {
        while (state.isOn)
          await step(to)
            .catch((error) => errors.push(error))
            .then(() => setTimeout(20));
      });
      return async () => {
        state.isOn = false;
        await Promise.all(loops);
        return errors;
      };
    },
    /** All that was acknowledged is there, the current version is whole, and the next load has every file. */
    async verify(to, { files, revisions, loads } = acknowledged) {
      const [source] = (await to.command('listSources')).rows;
      const stored = (await to.command('getSource', source)).files;
      expect(stored.map(({ name }) => name)).toEqual(expect.arrayContaining(files));
      expect((await to.command('getMapping', { id })).revision).toBeGreaterThanOrEqual(
        Math.max(1, ...revisions.keys()),
      );
      for (const [revision, description] of [...revisions].slice(-30))
        expect((await to.command('mappingRevision', { id, revision })).description).toBe(description);
      for (const load of loads.slice(-3))
        expect((await to.command('getLoad', { id: load.id })).version.nodes).toBe(load.version.nodes);
      if (loads.length) {
        const { version, loadId } = await to.command('graphOverview');
        const { report } = await to.command('getLoad', { id: loadId });
        const rows = await (await to.fetch(`/api/v1/graph/rows.csv?name=Person&version=${version}`)).text();
        expect([version >= loads.at(-1).version.number, rows.trim().split('\n').length - 1]).toEqual([
          true,
          sum(report.files.map((file) => file.rows)),
        ]);
      }
      expect(await steps.load(to)).toMatchObject({ state: 'done' });
      expect((await to.command('graphOverview')).nodes.Person).toBe(sum(stored.map(({ records }) => records)));
    },
  };
}
