/** @type {import('@remix-run/dev').VitePluginConfig} */
export default {
  buildDirectory: 'build/web',
  // Single fetch stays off: its serialiser, turbo-stream 2, has an open advisory.
  future: {
    v3_fetcherPersist: true,
    v3_lazyRouteDiscovery: true,
    v3_relativeSplatPath: true,
    v3_singleFetch: false,
    v3_throwAbortReason: true,
  },
};
