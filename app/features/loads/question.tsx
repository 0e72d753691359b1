import { Alert, Button, Code, Group, Stack, Text } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useNavigate } from 'react-router';
import { send, useWork } from '~/app/ui/commands';
import type { Question } from '~/engine/model/refusal';
import { quoted } from '~/engine/model/wording';
import type { LoadRequest } from '~/services/loads/start-load';
import { useSession } from '../shell/session';
import { READINGS } from '../sources/reading-settings';

const TITLES: Record<Question['setting'], string> = {
  dateOrder: 'Does the day or the month come first?',
  decimal: 'Which is the decimal mark?',
};

export function QuestionPanel({
  question: { source, file, column, setting, examples },
  request,
}: {
  question: Question;
  request: LoadRequest;
}): ReactElement {
  const work = useWork({ reloads: false });
  const navigate = useNavigate();
  const { can } = useSession();
  const answer = (value: string): unknown =>
    work.run(async () => {
      await send('answerQuestion', { source, answer: { [setting]: value } });
      navigate(`/loads/${await send('startLoad', request)}`);
    });
  return (
    <Alert color="yellow" icon={<IconHelpCircle size={18} />} title={TITLES[setting]}>
      <Stack gap="sm">
        <Text>
          The column {quoted(column)} of {file} does not settle it, and a guess could load wrong values. Its cells
          include:
        </Text>
        <Group gap="xs">
          {examples.map((example) => (
            <Code key={example} fz="sm" bg="var(--mantine-color-body)">
              {example}
            </Code>
          ))}
        </Group>
        {can('sources', 'write') && can('data', 'write') ? (
          <Group gap="xs">
            {READINGS[setting].map(({ value, label }) => (
              <Button key={value} variant="default" disabled={work.isPending} onClick={() => answer(value)}>
                {label}
              </Button>
            ))}
          </Group>
        ) : (
          <Text>Someone with write access to data sources can set this on the source’s page.</Text>
        )}
        <Text size="xs" c="dimmed">
          The answer is kept for all files of {quoted(source)}, and the load starts again.
        </Text>
      </Stack>
    </Alert>
  );
}
