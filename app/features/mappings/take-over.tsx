import { Alert, Button, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { listed, quoted } from '~/engine/model/wording';
import type { Leftover } from '~/services/loads/leftovers';

/** Offers a saved mapping the place of a deleted one of its source. */
export function TakeOver({
  leftover: { id, name, feeds },
  successorId,
}: {
  leftover: Leftover;
  successorId: string;
}): ReactElement {
  const work = useWork();
  const takeOver = (): unknown =>
    work.run(async () => {
      await send('removeLeftover', { id, successorId });
      notify(`From the next load on, this mapping stands in for ${quoted(name)}.`);
    });
  return (
    <Alert color="indigo" title={`The deleted mapping ${quoted(name)} read this source`} p="sm" role="status">
      <Stack gap="xs" align="flex-start">
        <Text>
          What it gave{feeds.length > 0 && ` (${listed(feeds)})`} is still in the graph. If this mapping takes its
          place, the next load keeps only what this one gives.
        </Text>
        <Button variant="default" loading={work.isPending} onClick={takeOver}>
          Take its place
        </Button>
      </Stack>
    </Alert>
  );
}
