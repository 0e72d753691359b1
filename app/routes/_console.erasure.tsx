import { Badge, Button, Group, NativeSelect, Paper, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { MetaFunction } from 'react-router';
import { named, namesOf } from '~/engine/model/ontology';
import { listed } from '~/engine/model/wording';
import type { ErasureOutcome } from '~/services/erasure/erase-job';
import { listErasures } from '~/services/erasure/erasures';
import type { JobRun } from '~/services/jobs/job';
import { getOntology } from '~/services/ontology/read-ontology';
import type { PageHandle } from '../features/copilot/page-state';
import { ErasureDialog } from '../features/erasure/erasure-dialog';
import { pageLoader } from '../server/handlers.server';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { QueryPager } from '../ui/list-controls';
import { Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';
import { isUnderWay, usePolling } from '../ui/polling';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';
export const handle: PageHandle = { page: 'erasure' };
export const meta: MetaFunction = () => pageTitle('Erasure');

export const loader = pageLoader(async (scope, { pageNumber }) => ({
  ...(await listErasures(scope, pageNumber())),
  entities: (await getOntology(scope)).ontology.entities.flatMap(({ name, key = [] }) =>
    key.length ? { name, key } : [],
  ),
}));

function describeRun({ outcome, failure, progress, state }: JobRun<ErasureOutcome>): string {
  if (!outcome)
    return (
      failure?.message ?? `${progress?.step ?? (state === 'queued' ? 'Waiting for other work to end' : 'Starting')}…`
    );
  const lost = outcome.cleanedUp.length
    ? ` Only the counts are left of version ${listed(outcome.cleanedUp.map(String))}, which could not be made again.`
    : '';
  return `${outcome.summary}.${lost}`;
}

export default function Erasure(): ReactElement {
  const { rows, total, entities } = usePageData<typeof loader>();
  const [chosen, setChosen] = useState('');
  const [typed, setTyped] = useState<string[]>([]);
  const [isAsking, setAsking] = useState(false);
  const entity = named(entities, chosen) ?? entities[0];
  const key = entity?.key.map((_, index) => typed[index]?.trim() ?? '') ?? [];
  usePolling(rows.some(isUnderWay));
  return (
    <Page
      title="Erasure"
      description="Takes a subject out of stored files, versions, rejects, samples and chats, for good. A whole batch is erased on its source’s page."
    >
      {entity ? (
        <Paper p="md">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              setAsking(true);
            }}
          >
            <Group align="flex-end">
              <NativeSelect
                label="Entity"
                data={namesOf(entities)}
                value={entity.name}
                onChange={({ target }) => setChosen(target.value)}
              />
              {entity.key.map((part, index) => (
                <TextInput
                  key={part}
                  label={part}
                  autoComplete="off"
                  value={typed[index] ?? ''}
                  onChange={({ target }) =>
                    setTyped(entity.key.map((_, at) => (at === index ? target.value : (typed[at] ?? ''))))
                  }
                />
              ))}
              <Button type="submit" disabled={!key.every(Boolean)}>
                See what would go
              </Button>
            </Group>
          </form>
        </Paper>
      ) : (
        <Text c="dimmed">A subject is found by its key, and no entity has one yet.</Text>
      )}
      <Section title="Erasures">
        <DataTable
          label="Erasures"
          rows={rows}
          empty="Nothing has been erased."
          columns={[
            { title: 'When', cell: ({ at }) => formatTime(at) },
            { title: 'By', cell: ({ author }) => author },
            {
              title: 'State',
              cell: (run) =>
                run.outcome ? (
                  <Badge color="green">Erased</Badge>
                ) : run.failure ? (
                  <Badge color="red">Stopped</Badge>
                ) : (
                  <Badge>Under way</Badge>
                ),
            },
            { title: 'What', wraps: true, cell: describeRun },
          ]}
        />
        <QueryPager total={total} />
      </Section>
      {isAsking && entity && (
        <ErasureDialog
          title={`Erase ${entity.name} ${key.join(', ')}?`}
          target={{ kind: 'subject', entity: entity.name, key }}
          onClose={() => setAsking(false)}
        />
      )}
    </Page>
  );
}
