import {
  type Icon,
  IconArrowsSplit2,
  IconCompass,
  IconDatabaseExport,
  IconEraser,
  IconHome,
  IconListDetails,
  IconPlayerPlay,
  IconPlugConnected,
  IconSettings,
  IconSitemap,
  IconTable,
  IconTopologyStar,
  IconTransform,
  IconUsers,
} from '@tabler/icons-react';
import { useSession } from './session';

/** The console's pages that the person may open. */
export function usePages(): { to: string; label: string; icon: Icon; startsGroup?: boolean }[] {
  const { actor, can } = useSession();
  const pages = [
    { to: '/', label: 'Home', icon: IconHome, isShown: true },
    { to: '/sources', label: 'Sources', icon: IconTable, isShown: can('sources', 'read') || can('data', 'read') },
    { to: '/importers', label: 'Importers', icon: IconTransform, isShown: can('sources', 'read') },
    { to: '/ontology', label: 'Ontology', icon: IconSitemap, isShown: can('ontology', 'read') },
    { to: '/mappings', label: 'Mappings', icon: IconArrowsSplit2, isShown: can('sources', 'read') },
    { to: '/rules', label: 'Rules', icon: IconPlugConnected, isShown: can('sources', 'read') },
    { to: '/loads', label: 'Loads', icon: IconPlayerPlay, isShown: can('data', 'read') },
    { to: '/explore', label: 'Explore', icon: IconCompass, isShown: can('data', 'read') },
    { to: '/vault', label: 'Vault', icon: IconTopologyStar, isShown: can('sources', 'read') },
    { to: '/outputs', label: 'Outputs', icon: IconDatabaseExport, isShown: can('data', 'read') },
    { to: '/members', label: 'Members', icon: IconUsers, isShown: actor.isAdmin, startsGroup: true },
    { to: '/audit', label: 'Audit', icon: IconListDetails, isShown: actor.isAdmin },
    { to: '/erasure', label: 'Erasure', icon: IconEraser, isShown: actor.isAdmin },
    { to: '/settings', label: 'Settings', icon: IconSettings, isShown: actor.isAdmin },
  ];
  return pages.filter(({ isShown }) => isShown);
}
