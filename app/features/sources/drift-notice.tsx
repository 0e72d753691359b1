import { Alert, Button, Stack, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Sentences } from '~/app/ui/messages';
import { listed, quoted } from '~/engine/model/wording';
import type { SourceDrift } from '~/services/sources/browse-sources';
import { useCopilot } from '../copilot/context';
import { useSession } from '../shell/session';

export function DriftNotice({ file, changes, behind }: SourceDrift): ReactElement {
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
