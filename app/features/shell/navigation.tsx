import { Button, Group, Kbd, NavLink, Stack, Text, useMantineColorScheme, VisuallyHidden } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import { IconContrast, IconLogout, IconSearch, IconSparkles } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Link, useLocation, useSubmit } from 'react-router';
import { IconButton } from '~/app/ui/icon-button';
import { useCopilot } from '../copilot/context';
import { usePages } from './pages';
import { useSession } from './session';
import { WorkspaceSwitcher } from './workspace-switcher';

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

export function Navigation({ onSearch }: { onSearch(): void }): ReactElement {
  const { actor, can } = useSession();
  const copilot = useCopilot();
  const { pathname } = useLocation();
  const submit = useSubmit();
  const [mod, modKey] = useOs() === 'macos' ? ['⌘', 'Meta'] : ['Ctrl ', 'Control'];
  const pages = usePages();
  const { toggleColorScheme } = useMantineColorScheme();
  return (
    <Stack h="100%" gap="sm" p="sm">
      <Group ps={8} py={8} justify="space-between" wrap="nowrap" gap={0}>
        <Logo />
        <IconButton label="Switch between light and dark" icon={IconContrast} onClick={toggleColorScheme} />
      </Group>
      <WorkspaceSwitcher />
      {can('ontology', 'read') && (
        <Button
          variant={copilot.isOpen ? 'light' : 'default'}
          h={36}
          px={10}
          justify="flex-start"
          leftSection={<IconSparkles size={17} />}
          rightSection={
            <Kbd size="xs" aria-hidden>
              {mod}J
            </Kbd>
          }
          styles={{ label: { flex: 1 } }}
          aria-keyshortcuts={`${modKey}+J`}
          aria-expanded={copilot.isOpen}
          onClick={() => copilot.setOpen(!copilot.isOpen)}
        >
          Copilot
        </Button>
      )}
      <Stack gap={2} flex={1} style={{ overflowY: 'auto' }}>
        <NavLink
          component="button"
          label="Search"
          aria-keyshortcuts={`${modKey}+K`}
          leftSection={<IconSearch size={17} stroke={1.7} />}
          rightSection={
            <Kbd size="xs" aria-hidden>
              {mod}K
            </Kbd>
          }
          py={3}
          pe={10}
          bdrs="md"
          onClick={onSearch}
        />
        {pages.map(({ to, label, icon: Picture, startsGroup }) => {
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
              mt={startsGroup ? 'xs' : 0}
              py={3}
              bdrs="md"
            />
          );
        })}
      </Stack>
      <Group gap={4} wrap="nowrap">
        <NavLink
          component={Link}
          to="/account"
          label={
            <>
              <VisuallyHidden>Account of </VisuallyHidden>
              {actor.name}
            </>
          }
          description={actor.email}
          active={pathname === '/account'}
          noWrap
          miw={0}
          px={8}
          py={4}
          bdrs="md"
          styles={{
            description: { opacity: 1 },
            label: { display: 'block', overflow: 'hidden', textOverflow: 'ellipsis' },
          }}
        />
        <IconButton
          label="Sign out"
          icon={IconLogout}
          onClick={() => submit(null, { method: 'post', action: '/sign-out' })}
        />
      </Group>
    </Stack>
  );
}
