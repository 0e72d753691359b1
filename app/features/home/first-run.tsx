import { Anchor, Button, Group, Paper, SimpleGrid, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { type Icon, IconBike, IconSparkles } from '@tabler/icons-react';
import type { ReactElement, ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { send, useWork } from '~/app/ui/commands';
import { useCopilot } from '../copilot/context';

function Choice({
  icon: Picture,
  title,
  text,
  children,
}: {
  icon: Icon;
  title: string;
  text: string;
  children: ReactNode;
}): ReactElement {
  return (
    <Paper p="lg">
      <Stack gap="xs" h="100%">
        <ThemeIcon variant="light" size="lg">
          <Picture size={20} stroke={1.7} />
        </ThemeIcon>
        <Title order={2}>{title}</Title>
        <Text c="dimmed" flex={1}>
          {text}
        </Text>
        <Group gap="xs" mt="xs">
          {children}
        </Group>
      </Stack>
    </Paper>
  );
}

export function FirstRun(): ReactElement {
  const { setOpen, ask } = useCopilot();
  const navigate = useNavigate();
  const [sampleFile, sampleCompany] = [useWork({ reloads: false }), useWork({ reloads: false })];
  return (
    <>
      <SimpleGrid type="container" cols={{ base: 1, '600px': 2 }}>
        <Choice
          icon={IconSparkles}
          title="Map your first file"
          text="Attach a CSV and say “map this file”. The copilot drafts the ontology and the mapping; you apply, save and load."
        >
          <Button onClick={() => setOpen(true)}>Open the copilot</Button>
          <Button
            variant="default"
            loading={sampleFile.isPending}
            onClick={() =>
              sampleFile.run(async () => ask({ text: 'Map this file', attachment: await send('uploadSampleFile', {}) }))
            }
          >
            Try a sample file
          </Button>
        </Choice>
        <Choice
          icon={IconBike}
          title="Look at a finished graph"
          text="Fill this workspace with Larkspur Bikes, a made-up company: staff over two months, customers, products and orders."
        >
          <Button
            variant="default"
            loading={sampleCompany.isPending}
            onClick={() => sampleCompany.run(async () => navigate(`/loads/${await send('loadSampleCompany', {})}`))}
          >
            Load the sample company
          </Button>
        </Choice>
      </SimpleGrid>
      <Text c="dimmed">
        Or do it by hand: upload a file to{' '}
        <Anchor component={Link} to="/sources" underline="always">
          Sources
        </Anchor>
        , describe it in the{' '}
        <Anchor component={Link} to="/ontology" underline="always">
          Ontology
        </Anchor>
        , and connect the two in{' '}
        <Anchor component={Link} to="/mappings" underline="always">
          Mappings
        </Anchor>
        .
      </Text>
    </>
  );
}
