import { Box, Button, Group, Kbd, NavLink, Stack, Text } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import { Link, useLocation, useSubmit } from '@remix-run/react';
import {
  IconArrowsSplit2,
  IconCompass,
  IconHome,
  IconLogout,
  IconPlayerPlay,
  IconPlugConnected,
  IconSettings,
  IconSitemap,
  IconSparkles,
  IconTable,
  IconTransform,
  IconUsers,
} from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { useCopilot } from '../copilot/context';
import { useSession } from './session';

export function Logo(): ReactElement {
  return (
    <Group gap={9}>
      <img src="/favicon.svg" alt="" width={26} height={26} />
      <Text size="md" fw={650}>
        Mapwright
      </Text>
    </Group>
  );
}

export function Navigation(): ReactElement {
  const { actor, can } = useSession();
  const copilot = useCopilot();
  const { pathname } = useLocation();
  const submit = useSubmit();
  const shortcut = useOs() === 'macos' ? '⌘J' : 'Ctrl J';
  const links = [
    { to: '/', label: 'Home', icon: IconHome, isShown: true },
    { to: '/sources', label: 'Sources', icon: IconTable, isShown: can('sources', 'read') || can('data', 'read') },
    { to: '/importers', label: 'Importers', icon: IconTransform, isShown: can('sources', 'read') },
    { to: '/ontology', label: 'Ontology', icon: IconSitemap, isShown: can('ontology', 'read') },
    { to: '/mappings', label: 'Mappings', icon: IconArrowsSplit2, isShown: can('sources', 'read') },
    { to: '/rules', label: 'Rules', icon: IconPlugConnected, isShown: can('sources', 'read') },
    { to: '/loads', label: 'Loads', icon: IconPlayerPlay, isShown: can('data', 'read') },
    { to: '/explore', label: 'Explore', icon: IconCompass, isShown: can('data', 'read') },
    { to: '/members', label: 'Members', icon: IconUsers, isShown: actor.isAdmin, startsGroup: true },
    { to: '/settings', label: 'Settings', icon: IconSettings, isShown: actor.isAdmin },
  ];
  return (
    <Stack h="100%" gap="sm" p="sm">
      <Box px={8} py={10}>
        <Logo />
      </Box>
      {can('ontology', 'read') && (
        <Button
          variant={copilot.isOpen ? 'light' : 'default'}
          h={36}
          px={10}
          justify="flex-start"
          leftSection={<IconSparkles size={17} />}
          rightSection={<Kbd size="xs">{shortcut}</Kbd>}
          styles={{ label: { flex: 1 } }}
          aria-label="Copilot"
          aria-expanded={copilot.isOpen}
          onClick={() => copilot.setOpen(!copilot.isOpen)}
        >
          Copilot
        </Button>
      )}
      <Stack gap={2} flex={1}>
        {links
          .filter(({ isShown }) => isShown)
          .map(({ to, label, icon: Picture, startsGroup }) => {
            const isHere = to === '/' ? pathname === to : pathname.startsWith(to);
            return (
              <NavLink
                key={to}
                component={Link}
                to={to}
                label={label}
                leftSection={<Picture size={17} stroke={1.7} />}
                active={isHere}
                aria-current={isHere ? 'page' : undefined}
                mt={startsGroup ? 'md' : 0}
                py={6}
                bdrs="md"
              />
            );
          })}
      </Stack>
      <Group gap={4} wrap="nowrap" ps={8}>
        <Box miw={0} flex={1}>
          <Text truncate fw={500}>
            {actor.name}
          </Text>
          <Text truncate size="xs" c="dimmed">
            {actor.email}
          </Text>
        </Box>
        <IconButton
          label="Sign out"
          icon={IconLogout}
          onClick={() => submit(null, { method: 'post', action: '/sign-out' })}
        />
      </Group>
    </Stack>
  );
}
