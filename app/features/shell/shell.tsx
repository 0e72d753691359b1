import { AppShell, Burger, Group, Progress } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { lazy, type ReactElement, type ReactNode, Suspense, useEffect, useState } from 'react';
import { useLocation, useNavigation } from 'react-router';
import { stayIn } from '../../ui/workspace';
import { CopilotProvider, useCopilot } from '../copilot/context';
import { useLinkedConversation } from '../copilot/use-linked-conversation';
import { Logo, Navigation } from './navigation';
import { useSession } from './session';

const CopilotPanel = lazy(() => import('../copilot/panel'));

const CommandPalette = lazy(() => import('./command-palette'));

function Frame({ children }: { children: ReactNode }): ReactElement {
  const copilot = useCopilot();
  const { key } = useLocation();
  const [menuOpenAt, setMenuOpenAt] = useState<string>();
  const isLoading = useNavigation().state === 'loading';
  const isOpen = useSession().can('ontology', 'read') && copilot.isOpen;
  const isMenuOpen = menuOpenAt === key && !isOpen;
  const [isSearching, setSearching] = useState(false);
  useLinkedConversation();
  useHotkeys(
    [
      ['mod+J', () => copilot.setOpen(!copilot.isOpen)],
      ['mod+K', () => setSearching(true)],
    ],
    [],
  );
  return (
    <AppShell
      header={{ height: { base: 48, sm: 0 } }}
      navbar={{ width: 196, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}
      aside={{ width: 400, breakpoint: 'md', collapsed: { desktop: !isOpen, mobile: !isOpen } }}
      padding={0}
      transitionDuration={0}
    >
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="sm">
          <Burger
            size="sm"
            aria-label="Menu"
            opened={isMenuOpen}
            onClick={() => setMenuOpenAt(isMenuOpen ? undefined : key)}
          />
          <Logo />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar bg="var(--panel)">
        <Navigation onSearch={() => setSearching(true)} />
      </AppShell.Navbar>
      <AppShell.Main>
        {isLoading && (
          <Progress
            value={100}
            animated
            size={2}
            radius={0}
            pos="fixed"
            top={0}
            left={0}
            right={0}
            style={{ zIndex: 300 }}
            aria-label="Loading"
          />
        )}
        <div style={{ paddingInline: 24 }}>{children}</div>
      </AppShell.Main>
      <AppShell.Aside aria-label="Copilot" display={isOpen ? undefined : 'none'} bg="var(--panel)">
        {copilot.hasOpened && (
          <Suspense>
            <CopilotPanel />
          </Suspense>
        )}
      </AppShell.Aside>
      {isSearching && (
        <Suspense>
          <CommandPalette onClose={() => setSearching(false)} />
        </Suspense>
      )}
    </AppShell>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactElement {
  const { workspaceId } = useSession().actor;
  useEffect(() => stayIn(workspaceId), [workspaceId]);
  return (
    <CopilotProvider key={workspaceId}>
      <Frame>{children}</Frame>
    </CopilotProvider>
  );
}
