import { Anchor, Button, Group, Text } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import type { MetaFunction } from 'react-router';
import { namesOf } from '~/engine/model/ontology';
import { PREPARER_KINDS, type PreparerKind } from '~/engine/model/preparer';
import { capitalised, counted, formatCount, quoted } from '~/engine/model/wording';
import { ontologyForMappings } from '~/services/mappings/browse-mappings';
import { listPreparers, type SavedPreparer } from '~/services/records/preparers';
import type { PageHandle } from '../features/copilot/page-state';
import { PreparerDialog } from '../features/records/preparer-dialog';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { Confirm } from '../ui/confirm';
import { DataTable } from '../ui/data-table';
import { pageTitle } from '../ui/format';
import { IconButton } from '../ui/icon-button';
import { Page, Section } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'preparers' };

export const meta: MetaFunction = () => pageTitle('Importers and transformers');

export const loader = pageLoader(async (scope) => ({
  preparers: await listPreparers(scope),
  entities: namesOf((await ontologyForMappings(scope)).ontology.entities),
}));

const EMPTY: Record<PreparerKind, string> = {
  importer: 'None yet. An importer renames a file’s fields, so that files from several senders fit one mapping.',
  transformer: 'None yet. A transformer is JavaScript that rewrites each record, for what a formula cannot do.',
};

export default function Preparers(): ReactElement {
  const { preparers, entities } = usePageData<typeof loader>();
  const canEdit = useSession().can('sources', 'write');
  const work = useWork({ inline: true });
  const [open, setOpen] = useState<{ kind: PreparerKind; saved?: SavedPreparer }>();
  const [doomed, setDoomed] = useState<SavedPreparer>();
  const ofKind = (kind: PreparerKind): SavedPreparer[] => preparers.filter((one) => one.kind === kind);
  return (
    <Page
      title="Importers and transformers"
      description="They are chosen when a file is imported, and prepare its records before any mapping reads them."
    >
      {PREPARER_KINDS.map((kind) => (
        <Section
          key={kind}
          title={`${capitalised(kind)}s`}
          actions={
            canEdit && (
              <Button variant="default" leftSection={<IconPlus size={15} />} onClick={() => setOpen({ kind })}>
                New {kind}
              </Button>
            )
          }
        >
          <DataTable
            label={`${capitalised(kind)}s`}
            rows={ofKind(kind)}
            empty={EMPTY[kind]}
            columns={[
              {
                title: 'Name',
                cell: (saved) => (
                  <Anchor component="button" type="button" onClick={() => setOpen({ kind, saved })}>
                    {saved.name}
                  </Anchor>
                ),
              },
              kind === 'importer' && {
                title: 'Entity',
                cell: ({ entity }) => entity ?? <Text c="dimmed">No longer in the ontology</Text>,
              },
              { title: 'Description', wraps: true, cell: ({ description }) => description },
              { title: 'Files', isNumber: true, cell: ({ files }) => formatCount(files) },
              canEdit && {
                title: 'Actions',
                isNumber: true,
                cell: (saved) => (
                  <Group gap={4} justify="flex-end" wrap="nowrap">
                    <Button variant="subtle" h={24} px={8} onClick={() => setOpen({ kind, saved })}>
                      {kind === 'importer' ? 'Edit' : 'Edit and verify'}
                    </Button>
                    <IconButton label={`Delete ${saved.name}`} icon={IconTrash} onClick={() => setDoomed(saved)} />
                  </Group>
                ),
              },
            ]}
          />
        </Section>
      ))}
      {open && (
        <PreparerDialog
          {...open}
          entities={entities}
          importers={ofKind('importer')}
          onClose={() => setOpen(undefined)}
        />
      )}
      {doomed && (
        <Confirm
          title={`Delete ${quoted(doomed.name)}?`}
          action="Delete"
          isDestructive
          work={work}
          onConfirm={() => work.run(() => send('deletePreparer', doomed).then(() => setDoomed(undefined)))}
          onCancel={() => setDoomed(undefined)}
        >
          <Text>
            {doomed.files
              ? `The ${counted(doomed.files, 'file')} that it prepared will stay the same, but cannot be reprocessed with it.`
              : 'No file was prepared with it.'}
          </Text>
        </Confirm>
      )}
    </Page>
  );
}
