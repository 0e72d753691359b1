import { Anchor, Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';

interface PageProps {
  title: string;
  parent?: { label: string; to: string };
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** For a diagram, which takes all the room that there is. */
  isWide?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, badge, description, actions, isWide, children }: PageProps): ReactElement {
  return (
    <Stack
      gap="md"
      h={isWide ? '100dvh' : undefined}
      maw={isWide ? undefined : 1180}
      mx="auto"
      pb={isWide ? 'md' : 'xl'}
    >
      <Group
        justify="space-between"
        gap="xs"
        align="flex-start"
        pos="sticky"
        top={0}
        pt="lg"
        pb="xs"
        bg="var(--mantine-color-body)"
        style={{ zIndex: 5 }}
      >
        <Box miw={0} flex="1 1 260px">
          <Group gap={8} wrap="nowrap" mih={32}>
            {parent && (
              <>
                <Anchor component={Link} to={parent.to} c="dimmed" size="md" style={{ whiteSpace: 'nowrap' }}>
                  {parent.label}
                </Anchor>
                <Text c="dimmed" aria-hidden>
                  /
                </Text>
              </>
            )}
            <Title order={1} className="cell" maw="none">
              {title}
            </Title>
            {badge}
          </Group>
          {description && <Text c="dimmed">{description}</Text>}
        </Box>
        <Group gap="xs" ms="auto">
          {actions}
        </Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <Stack component="section" aria-label={title} gap="xs" miw={0}>
      <Group justify="space-between" mih={32}>
        <Title order={2}>{title}</Title>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

export function EmptyState({
  title,
  children,
  actions,
}: {
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}): ReactElement {
  return (
    <Paper p="xl" bg="var(--panel)">
      <Stack align="center" gap="xs" ta="center" maw={460} mx="auto">
        <Title order={2}>{title}</Title>
        <Text c="dimmed" style={{ textWrap: 'balance' }}>
          {children}
        </Text>
        {actions && (
          <Group gap="xs" mt="xs" justify="center">
            {actions}
          </Group>
        )}
      </Stack>
    </Paper>
  );
}
