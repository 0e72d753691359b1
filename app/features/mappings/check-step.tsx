import { Button, Group, Paper, Stack, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import type { Draft } from '~/engine/model/draft';
import type { Evidence } from '~/engine/model/version';
import { useCopilot } from '../copilot/context';
import { GraphPreviewButton } from '../preview/graph-preview-button';
import { PreviewPanel } from '../preview/preview-panel';
import { useSession } from '../shell/session';
import { EvidenceView } from './evidence';

export function CheckStep({ draft }: { draft: Draft }): ReactElement {
  const work = useWork({ inline: true, reloads: false });
  const [result, setResult] = useState<{ draft: Draft; evidence: Evidence }>();
  const { ask } = useCopilot();
  const { can } = useSession();
  const [mayRun, mayAsk] = [can('data', 'read'), can('ontology', 'read') && can('sources', 'write')];
  return (
    <Stack gap="sm">
      <Paper p="md">
        <Stack gap="sm">
          <Group justify="space-between" wrap="nowrap">
            <Text c="dimmed" flex={1}>
              A dry run reads the source’s files as a load would, and stores nothing.
              {!mayRun && ' It needs read access to data.'}
            </Text>
            <GraphPreviewButton draft={draft} />
            <Button
              variant="default"
              style={{ flexShrink: 0 }}
              disabled={!mayRun}
              loading={work.isPending}
              onClick={() => work.run(async () => setResult({ draft, evidence: await send('tryDraft', draft) }))}
            >
              Dry run
            </Button>
          </Group>
          <Problem message={work.problem?.message} />
          {result?.draft === draft && (
            <EvidenceView
              evidence={result.evidence}
              isCorrection={draft.mapping.type === 'correction'}
              onFix={mayAsk ? () => ask({ text: 'Fix unreadable cells' }) : undefined}
            />
          )}
        </Stack>
      </Paper>
      {draft.mapping.columns.length > 0 && <PreviewPanel draft={draft} />}
    </Stack>
  );
}
