import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Sentences } from '~/app/ui/messages';
import type { SavedMapping } from '~/copilot/view';
import { isReviewable, type Status } from '~/engine/model/status';
import { useCopilot } from '../copilot/context';
import { useSession } from '../shell/session';
import { STATUS_COLOURS } from './status-badge';
import { useMappingActions } from './use-mapping-actions';

const MEANINGS: Record<Exclude<Status, 'valid'>, string> = {
  stale: 'Something that this mapping uses was renamed. Its references were rewritten, and it still loads.',
  pending_review: 'Something that this mapping uses has changed in a way that can alter what it loads. It still loads.',
  invalid: 'Loads refuse this mapping until it is mended and saved, or re-validated.',
};

/** How the saved mapping stands with today's ontology. */
export function Compatibility({
  saved,
  ontologyRevision,
}: {
  saved: SavedMapping;
  ontologyRevision: number;
}): ReactElement | null {
  const { act, work } = useMappingActions(ontologyRevision);
  const { ask } = useCopilot();
  const { can } = useSession();
  const { status, verdict } = saved;
  if (status === 'valid') return null;
  return (
    <Alert
      color={STATUS_COLOURS[status]}
      title="Compatibility with the ontology"
      role="region"
      aria-label="Compatibility"
      p="sm"
    >
      <Stack gap="xs">
        <Text>
          {status === 'invalid' && verdict.status !== 'invalid'
            ? 'The ontology fits this mapping again. Re-validate it, and loads will take it.'
            : MEANINGS[status]}
        </Text>
        {verdict.reasons.length > 0 && <Sentences items={verdict.reasons} />}
        {can('sources', 'write') && (
          <Group gap="xs">
            {isReviewable(status) && (
              <Button variant="default" disabled={work.isPending} onClick={() => act('review', [saved])}>
                Mark reviewed
              </Button>
            )}
            <Button variant="default" disabled={work.isPending} onClick={() => act('revalidate', [saved])}>
              Re-validate
            </Button>
            {verdict.status === 'invalid' && can('ontology', 'read') && (
              <Button
                variant="default"
                leftSection={<IconSparkles size={15} />}
                onClick={() => ask({ text: 'Fix this mapping' })}
              >
                Ask for a repair
              </Button>
            )}
          </Group>
        )}
      </Stack>
    </Alert>
  );
}
