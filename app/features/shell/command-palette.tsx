import '@mantine/spotlight/styles.css';
import { useMantineColorScheme } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Spotlight, spotlight } from '@mantine/spotlight';
import { IconSearch } from '@tabler/icons-react';
import { type ReactElement, useEffect, useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { notifyProblem, type ResultOf, send } from '~/app/ui/commands';
import { quoted } from '~/engine/model/wording';
import { useCopilot } from '../copilot/context';
import { nodeLink, vantageIn, viewpointIn } from '../explore/links';
import { usePages } from './pages';
import { useSession } from './session';

const TYPING_MS = 150;

/** Open for as long as it is rendered. */
export default function CommandPalette({ onClose }: { onClose(): void }): ReactElement {
  const { can } = useSession();
  const [navigate, copilot, pages] = [useNavigate(), useCopilot(), usePages()];
  const { setColorScheme } = useMantineColorScheme();
  const [address] = useSearchParams();
  const [query, setQuery] = useState('');
  const [search] = useDebouncedValue(query.trim(), TYPING_MS);
  const [found, setFound] = useState<ResultOf<'find'> & { search: string }>();
  useEffect(() => spotlight.open(), []);
  const mayFind = can('sources', 'read') || can('data', 'read');
  useEffect(() => {
    let isWanted = true;
    if (search && mayFind)
      send('find', { search, viewpoint: viewpointIn(address) }).then(
        (result) => isWanted && setFound({ ...result, search }),
        notifyProblem,
      );
    return () => {
      isWanted = false;
    };
  }, [search, mayFind, address]);

  type Command = { label: string; description?: string; onClick(): unknown };
  const go = (label: string, to: string, description?: string): Command => ({
    label,
    description,
    onClick: () => navigate(to),
  });
  const matching = (commands: (Command | false)[]): Command[] =>
    commands
      .filter((command) => command !== false)
      .filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()));
  const { mappings = [], sources = [], nodes = [] } = found?.search === query.trim() ? found : {};
  const mayAsk = can('ontology', 'read');
  const groups: Record<string, Command[]> = {
    'Go to': matching([
      ...pages.map(({ label, to }) => go(label, to)),
      go('Account and tokens', '/account'),
      mayAsk && go('Ontology diagram', '/ontology?view=canvas'),
    ]),
    Do: matching([
      can('sources', 'write') && go('New mapping', '/mappings/new'),
      can('data', 'write') && {
        label: 'Load all mappings',
        onClick: () => send('startLoad', {}).then((id) => navigate(`/loads/${id}`), notifyProblem),
      },
      mayAsk && { label: 'Open the copilot', onClick: () => copilot.setOpen(true) },
      { label: 'Light theme', onClick: () => setColorScheme('light') },
      { label: 'Dark theme', onClick: () => setColorScheme('dark') },
      { label: 'The system’s theme', onClick: () => setColorScheme('auto') },
    ]),
    Mappings: mappings.map(({ id, name }) => go(name, `/mappings/${id}`)),
    Sources: sources.map(({ id, name }) => go(name, `/sources/${id}`)),
    Nodes: nodes.flatMap(({ entity, rows }) =>
      rows.map(({ key, label }) => go(label, nodeLink(entity, key, vantageIn(address)), `${entity} ${key.join(' ')}`)),
    ),
    Copilot:
      mayAsk && query.trim() && (found?.search === query.trim() || !mayFind)
        ? [{ label: `Ask ${quoted(query.trim())}`, onClick: () => copilot.ask({ text: query }) }]
        : [],
  };
  const actions = Object.entries(groups)
    .filter(([, commands]) => commands.length)
    .map(([group, commands]) => ({
      group,
      actions: commands.map((command, index) => ({ ...command, id: `${group} ${index}` })),
    }));
  return (
    <Spotlight
      title="Command palette"
      styles={{ header: { display: 'none' } }}
      scrollAreaProps={{ viewportProps: { tabIndex: 0, role: 'group', 'aria-label': 'Results' } }}
      shortcut={null}
      scrollable
      overlayProps={{ backgroundOpacity: 0.35, blur: 0 }}
      maxHeight={420}
      query={query}
      onQueryChange={setQuery}
      actions={actions}
      filter={(_, all) => all}
      onExitTransitionEnd={onClose}
      nothingFound={found?.search === query.trim() || !mayFind ? 'Nothing matches.' : 'Searching…'}
      searchProps={{
        'aria-label': 'Search and commands',
        placeholder: 'Go to a page, find a mapping or node, or ask',
        leftSection: <IconSearch size={18} />,
        onKeyDown({ key }) {
          if (key !== 'Enter' || document.querySelector('[data-action][data-selected]')) return;
          document.querySelector<HTMLElement>('[data-action]')?.click();
        },
      }}
    />
  );
}
