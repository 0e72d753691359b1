import { Button, Paper, Progress, Text } from '@mantine/core';
import type { MetaFunction } from '@remix-run/node';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { getLoad } from '~/services/loads/browse-loads';
import type { PageHandle } from '../features/copilot/page-state';
import { LoadButton } from '../features/loads/load-button';
import { LoadReport } from '../features/loads/load-report';
import { isUnderWay, LoadState, usePolling } from '../features/loads/load-state';
import { QuestionPanel } from '../features/loads/question';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { formatTime, pageTitle } from '../ui/format';
import { Problem } from '../ui/messages';
import { Page } from '../ui/page';
import { usePageData } from '../ui/page-data';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'loads' };

export const meta: MetaFunction = () => pageTitle('Load');

export const loader = pageLoader((scope, { params, query, pageNumber }) =>
  getLoad(scope, params.id ?? '', { code: query.get('code') ?? undefined, page: pageNumber() }),
);

export default function Load(): ReactElement {
  const load = usePageData<typeof loader>();
  const { id, state, author, startedAt, seconds, progress, failure, version, report } = load;
  const cancelling = useWork();
  const mayLoad = useSession().can('data', 'write');
  const isRunning = isUnderWay(load);
  usePolling(isRunning);
  return (
    <Page
      title={version ? `Version ${version.number}` : 'Load'}
      parent={{ label: 'Loads', to: '/loads' }}
      badge={<LoadState {...load} />}
      description={[author, formatTime(startedAt), seconds && `${seconds.toFixed(1)} s`].filter(Boolean).join(' · ')}
      actions={
        <>
          {isRunning && mayLoad && (
            <Button
              variant="default"
              loading={cancelling.isPending}
              onClick={() => cancelling.run(() => send('cancelLoad', { id }))}
            >
              Cancel
            </Button>
          )}
          {!isRunning && !failure?.question && <LoadButton label="Load again" variant="default" />}
          {version?.isCurrent && (
            <Button component={Link} to="/explore">
              Explore the graph
            </Button>
          )}
        </>
      }
    >
      {isRunning && (
        <Paper p="lg">
          <Text mb="xs" role="status">
            {progress?.step ?? (state === 'queued' ? 'Waiting for its turn' : 'Starting')}…
          </Text>
          <Progress
            aria-label="Progress"
            animated
            value={progress ? (100 * (progress.done + 0.5)) / progress.total : 2}
          />
        </Paper>
      )}
      {failure?.question ? (
        <QuestionPanel question={failure.question} />
      ) : (
        <Problem title="The load stopped, and the graph is as it was" message={failure?.message} />
      )}
      {state === 'cancelled' && <Text c="dimmed">The load was cancelled, and the graph is as it was.</Text>}
      {report && version && <LoadReport report={report} version={version} />}
    </Page>
  );
}
