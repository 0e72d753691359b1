import type { Config } from '@react-router/dev/config';

export default {
  buildDirectory: 'build/web',
  // The list of routes is small and cached for good; discovering them would cost each page a request.
  routeDiscovery: { mode: 'initial' },
  // cli/web/guards.ts checks every request's origin. React Router's own check would refuse our forms behind a proxy.
  allowedActionOrigins: ['**'],
} satisfies Config;
