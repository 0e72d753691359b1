import { Alert, Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import { IconSparkles, IconUpload, IconWand } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { listed, quoted } from '~/engine/model/wording';
import { can } from '~/services/access/scope';
import { recordsJobStates } from '~/services/records/records';
import { describeUpload, getSource, previewFile, type SourceDrift } from '~/services/sources/browse-sources';
import { getConnection } from '~/services/sources/connections';
import { inLoadOrder } from '~/services/sources/read-sources';
import { useCopilot } from '../features/copilot/context';
import type { PageHandle } from '../features/copilot/page-state';
import { LoadButton } from '../features/loads/load-button';
import { StatusBadge } from '../features/mappings/status-badge';
import { useSession } from '../features/shell/session';
import { AddFiles } from '../features/sources/add-files';
import { Batches } from '../features/sources/batches';
import { ConnectionPanel } from '../features/sources/connection-panel';
import { FilePreview } from '../features/sources/file-preview';
import { ReadingSettings } from '../features/sources/reading-settings';
import { pageLoader } from '../server/handlers.server';
import { pageTitle } from '../ui/format';
import { Sentences } from '../ui/messages';
import { Page, Section } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';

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
  return {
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
      shown && can(scope, 'data', 'read')
        ? { name: shown.name, table: shown.table, rows: await previewFile(scope, shown, pageNumber()) }
        : undefined,
    upload: uploadId ? await describeUpload(scope, uploadId) : undefined,
  };
});

function Drift({ file, changes, behind }: SourceDrift): ReactElement {
  const { ask } = useCopilot();
  const session = useSession();
  return (
    <Alert color="yellow" title={`The columns changed in ${file}`} p="sm" role="status">
      <Stack gap="xs" align="flex-start">
        <Sentences items={changes} />
        {behind.length > 0 && <Text>Not yet followed by {listed(behind.map(quoted))}.</Text>}
        {behind.length > 0 && session.can('sources', 'write') && session.can('ontology', 'read') && (
          <Button
            variant="default"
            leftSection={<IconSparkles size={15} />}
            onClick={() => ask({ text: 'Fix the mappings' })}
          >
            Ask for a repair
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

export default function Source(): ReactElement {
  const { source, connection, files, preview, upload } = usePageData<typeof loader>();
  const session = useSession();
  const [, setQuery] = useQuery();
  const [dialog, setDialog] = useState<'add' | 'restate'>();
  const newMapping = `/mappings/new?${new URLSearchParams({ source: source.name })}`;
  const closeDialog = (): void => (upload ? setQuery({ add: undefined }, true) : setDialog(undefined));
  return (
    <Page
      title={source.name}
      parent={{ label: 'Sources', to: '/sources' }}
      actions={
        <>
          {session.can('data', 'write') && (
            <Button variant="default" leftSection={<IconUpload size={14} />} onClick={() => setDialog('add')}>
              Add files
            </Button>
          )}
          {source.mappings.length > 0 && <LoadButton />}
        </>
      }
    >
      {source.drift && <Drift {...source.drift} />}
      {connection && <ConnectionPanel id={source.id} name={source.name} {...connection} />}
      <Section
        title="Batches"
        actions={
          session.can('data', 'write') &&
          files.length > 0 && (
            <Button variant="default" onClick={() => setDialog('restate')}>
              Restate
            </Button>
          )
        }
      >
        <Batches files={files} />
      </Section>
      {session.can('sources', 'read') && (
        <Section
          title="Mappings"
          actions={
            session.can('sources', 'write') && (
              <>
                <Button
                  component={Link}
                  to={`${newMapping}&automap`}
                  variant="default"
                  leftSection={<IconWand size={14} />}
                >
                  New, with automap
                </Button>
                <Button component={Link} to={newMapping} variant="default">
                  New mapping
                </Button>
              </>
            )
          }
        >
          {source.mappings.length === 0 && (
            <Text c="dimmed">No mapping reads this source yet. Create one, or ask the copilot to map this file.</Text>
          )}
          {source.mappings.map(({ id, name, status }) => (
            <Group key={id} gap="xs">
              <Anchor component={Link} to={`/mappings/${id}`}>
                {name}
              </Anchor>
              <StatusBadge status={status} />
            </Group>
          ))}
        </Section>
      )}
      {preview && <FilePreview {...preview} />}
      <Section title="How values are read">
        <ReadingSettings key={source.id} {...source} />
      </Section>
      {(dialog || upload) && (
        <AddFiles source={source.name} upload={upload} restates={dialog === 'restate'} onClose={closeDialog} />
      )}
    </Page>
  );
}
