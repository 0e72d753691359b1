import { Box, Button, Group, Stack, Tabs, Text } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { lazy, type ReactElement, useState } from 'react';
import type { MetaFunction } from 'react-router';
import { inLoadOrder } from '~/engine/model/source';
import { capitalised } from '~/engine/model/wording';
import { can } from '~/services/access/scope';
import { ontologyForMappings } from '~/services/mappings/browse-mappings';
import { recordsJobStates } from '~/services/records/records';
import { describeUpload, detectColumns, getSource, previewFile } from '~/services/sources/browse-sources';
import { getConnection } from '~/services/sources/connections';
import { listLoadSteps } from '~/services/sources/load-steps';
import { getVault } from '~/services/vault/browse-vault';
import type { PageHandle } from '../features/copilot/page-state';
import { LoadButton } from '../features/loads/load-button';
import { useSession } from '../features/shell/session';
import { AddFiles } from '../features/sources/add-files';
import { Batches } from '../features/sources/batches';
import { ColumnTable } from '../features/sources/column-table';
import { ConnectionPanel } from '../features/sources/connection-panel';
import { DriftNotice } from '../features/sources/drift-notice';
import { FilePreview } from '../features/sources/file-preview';
import { LoadSteps } from '../features/sources/load-steps';
import { MappingsPanel, type PanelChoice } from '../features/sources/mappings-panel';
import { ReadingSettings } from '../features/sources/reading-settings';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { OnDemand } from '../ui/on-demand';
import { Page, Section } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

const VaultDiagram = lazy(() => import('../features/vault/vault-diagram'));

const VIEWS = ['metadata', 'data', 'connections'] as const;
const DIAGRAM_HEIGHT = 340;

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'source' };

export const meta: MetaFunction = () => pageTitle('Source');

export const loader = pageLoader(async (scope, { params, query, pageNumber }) => {
  const jobs = await recordsJobStates(scope);
  const connection = await getConnection(scope, params.id ?? '');
  const { files, excluded, ...source } = await getSource(scope, params.id ?? '');
  const newestFirst = inLoadOrder([...files, ...excluded]).toReversed();
  const shown = newestFirst.find(({ placementId }) => placementId === query.get('file')) ?? files.at(-1);
  const uploadId = query.get('add');
  const view = VIEWS.find((name) => name === query.get('view')) ?? 'data';
  const [seesMappings, seesData] = [can(scope, 'sources', 'read'), can(scope, 'data', 'read')];
  const showsFlow = view === 'connections' && seesMappings;
  return {
    view,
    ontology: seesMappings ? (await ontologyForMappings(scope)).ontology : undefined,
    columns: view === 'metadata' && seesMappings ? await detectColumns(scope, { source: source.name }) : undefined,
    steps: showsFlow && seesData ? await listLoadSteps(scope, source.id) : undefined,
    vault: showsFlow
      ? (await getVault(scope)).tables.filter(({ sources }) => sources.includes(source.name))
      : undefined,
    source,
    connection,
    files: newestFirst.map(
      ({ placementId, name, snapshotTime, isExcluded, validation, table: { rowCount, rejectedRows } }) => ({
        placementId,
        name,
        snapshotTime,
        isExcluded,
        rowCount,
        rejectedRows,
        errors: validation?.errors,
        job: jobs.get(placementId),
      }),
    ),
    preview:
      shown && seesData && view === 'data'
        ? { name: shown.name, table: shown.table, rows: await previewFile(scope, shown, pageNumber()) }
        : undefined,
    upload: uploadId ? await describeUpload(scope, uploadId) : undefined,
  };
});

export default function Source(): ReactElement {
  const { view, source, connection, files, preview, upload, ontology, columns, steps, vault } =
    usePageData<typeof loader>();
  const { can } = useSession();
  const [, setQuery] = useQuery();
  const [dialog, setDialog] = useState<'add' | 'restate'>();
  const [choice, setChoice] = useState<PanelChoice>();
  const closeDialog = (): void => (upload ? setQuery({ add: undefined }, true) : setDialog(undefined));
  return (
    <Page
      title={source.name}
      parent={{ label: 'Sources', to: '/sources' }}
      actions={
        <>
          {can('data', 'write') && (
            <Button variant="default" leftSection={<IconUpload size={14} />} onClick={() => setDialog('add')}>
              Add files
            </Button>
          )}
          {source.mappings.length > 0 && <LoadButton />}
        </>
      }
    >
      {source.drift && <DriftNotice {...source.drift} />}
      <Group align="flex-start" wrap="nowrap" gap="lg">
        <Tabs
          flex={1}
          miw={0}
          value={view}
          onChange={(next) => setQuery({ view: next === 'data' ? undefined : `${next}` })}
        >
          <Tabs.List mb="sm">
            {VIEWS.map((name) => (
              <Tabs.Tab key={name} value={name}>
                {capitalised(name)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value={view}>
            <Stack gap="md">
              {view === 'metadata' && (
                <>
                  {columns && (
                    <ColumnTable
                      key={source.id}
                      columns={columns}
                      mappings={source.mappings.map(({ mapping }) => mapping)}
                      onMap={can('sources', 'write') ? setChoice : undefined}
                    />
                  )}
                  <Section title="How values are read">
                    <ReadingSettings key={source.id} {...source} />
                  </Section>
                </>
              )}
              {view === 'data' && (
                <>
                  <Section
                    title="Batches"
                    actions={
                      can('data', 'write') &&
                      files.length > 0 && (
                        <Button variant="default" onClick={() => setDialog('restate')}>
                          Restate
                        </Button>
                      )
                    }
                  >
                    <Batches sourceId={source.id} files={files} />
                  </Section>
                  {preview && <FilePreview {...preview} />}
                </>
              )}
              {view === 'connections' && (
                <>
                  {connection ? (
                    <ConnectionPanel id={source.id} name={source.name} {...connection} />
                  ) : (
                    <Text c="dimmed">Its files are uploaded. It is not pulled from an API or a database.</Text>
                  )}
                  {vault && vault.length > 0 && (
                    <Section title="What it feeds in the vault">
                      <OnDemand height={DIAGRAM_HEIGHT}>
                        <VaultDiagram tables={vault} height={DIAGRAM_HEIGHT} />
                      </OnDemand>
                    </Section>
                  )}
                  {steps && <LoadSteps steps={steps} />}
                </>
              )}
            </Stack>
          </Tabs.Panel>
        </Tabs>
        {ontology && (
          <Box w="clamp(220px, 27%, 300px)" flex="none">
            <MappingsPanel
              source={source.name}
              mappings={source.mappings}
              ontology={ontology}
              choice={choice}
              onChoice={setChoice}
            />
          </Box>
        )}
      </Group>
      {(dialog || upload) && (
        <AddFiles source={source.name} upload={upload} restates={dialog === 'restate'} onClose={closeDialog} />
      )}
    </Page>
  );
}
