import { Anchor, Button, Paper, Progress, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import type { MetaFunction } from 'react-router';
import { Link } from 'react-router';
import { getLoad } from '~/services/loads/browse-loads';
import type { PageHandle } from '../features/copilot/page-state';
import { LoadButton } from '../features/loads/load-button';
import { LoadReport } from '../features/loads/load-report';
import { LoadState } from '../features/loads/load-state';
import { QuestionPanel } from '../features/loads/question';
import { causeIn } from '../features/loads/rejects';
import { RollBack, Waiting } from '../features/loads/version-actions';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { formatTime, pageTitle } from '../ui/format';
import { Problem } from '../ui/messages';
import { Page } from '../ui/page';
import { usePageData } from '../ui/page-data';
import { isUnderWay, usePolling } from '../ui/polling';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'loads' };

export const meta: MetaFunction = () => pageTitle('Load');

export const loader = pageLoader((scope, { params, query, pageNumber }) =>
  getLoad(scope, params.id ?? '', { cause: causeIn(query), page: pageNumber() }),
);

export default function Load(): ReactElement {
  const load = usePageData<typeof loader>();
  const {
    id,
    state,
    author,
    startedAt,
    seconds,
    progress,
    failure,
    version,
    report,
    sameAs,
    currentNumber,
    category,
    isTrial,
  } = load;
  const cancelling = useWork();
  const mayLoad = useSession().can('data', 'write');
  const isRunning = isUnderWay(load);
  const isCurrent = version?.state === 'current';
  usePolling(isRunning);
  return (
    <Page
      title={version ? `Version ${version.number}` : 'Load'}
      parent={{ label: 'Loads', to: '/loads' }}
      badge={<LoadState {...load} />}
      description={[author, category && `only ${category}`, formatTime(startedAt), seconds && `${seconds.toFixed(1)} s`]
        .filter(Boolean)
        .join(' · ')}
      actions={
        <>
          {isRunning && mayLoad && (
            <Button
              variant="default"
              loading={cancelling.isPending}
              onClick={() => cancelling.run(() => send('cancelJob', { id }))}
            >
              Cancel
            </Button>
          )}
          {version && <RollBack version={version} currentNumber={currentNumber} />}
          {!isRunning && !failure?.question && (
            <LoadButton label="Load again" variant="default" request={{ category, isTrial }} />
          )}
          {version && !version.isCleanedUp && (
            <Button
              component={Link}
              to={isCurrent ? '/explore' : `/explore?version=${version.number}`}
              variant={isCurrent ? undefined : 'default'}
            >
              {isCurrent ? 'Explore the graph' : 'Explore this version'}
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
        <QuestionPanel question={failure.question} request={{ category, isTrial }} />
      ) : (
        <Problem title="The load stopped, and the graph is as it was" message={failure?.message} />
      )}
      {state === 'cancelled' && <Text c="dimmed">The load was cancelled, and the graph is as it was.</Text>}
      {sameAs && (
        <Text>
          Nothing has changed since{' '}
          <Anchor component={Link} to={`/loads/${sameAs.loadId}`}>
            version {sameAs.number}
          </Anchor>
          , so no new version was made.
        </Text>
      )}
      {version && <Waiting version={version} currentNumber={currentNumber} />}
      {report && version && <LoadReport {...load} report={report} version={version} />}
    </Page>
  );
}
